import { expect, phone, test } from "./harness";
import { pointIn } from "./harness/screen";

test("a refused move alone is taken back, with no Retry that would be refused again", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Doing: ["Anchor"], Done: [] });
  const screen = await open(owner, board.path);

  const release = await screen.hold("**/move");
  await screen.dragBefore("Alpha", "Anchor");
  await expect(screen.titles("Doing")).toHaveText(["Alpha", "Anchor"]);
  await expect(screen.count("To do")).toHaveText("1");

  await board.move("Anchor", "Done");
  await expect(screen.titles("Doing")).toHaveText(["Alpha"]);
  release();
  await expect(screen.toasts()).toContainText(`${board.key}-1 was not moved`);
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Beta"]);
  await expect(screen.titles("Done")).toHaveText(["Anchor"]);
  await expect(screen.count("Doing")).toHaveText("0");
  await expect(screen.button("Retry")).toHaveCount(0);

  await screen.dragTo("Alpha", "Doing");
  await expect(screen.toasts()).not.toContainText("was not moved");
  expect(await board.titles("Doing")).toEqual(["Alpha"]);
});

test("Escape, another window, a release between columns and a drop in place send nothing", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  const screen = await open(owner, board.path);
  const requests = screen.recordRequests();

  await screen.lift(screen.card("Alpha"));
  await screen.carryTo(await pointIn(screen.column("Done")));
  await screen.page.keyboard.press("Escape");
  await screen.drop();
  // Released on the card itself, which is no click.
  await screen.lift(screen.card("Alpha"));
  await screen.press("Escape");
  await screen.drop();
  await screen.lift(screen.card("Alpha"));
  await screen.carryTo(await pointIn(screen.column("Done")));
  // A right click is no drop.
  await screen.page.mouse.down({ button: "right" });
  await screen.page.mouse.up({ button: "right" });
  await screen.page.evaluate(() => dispatchEvent(new Event("blur")));
  await screen.drop();
  await screen.drag(screen.card("Alpha"), screen.column("Done"), { x: -0.014 });
  await screen.dragBefore("Alpha", "Beta");
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Beta"]);

  await screen.dragTo("Alpha", "Done");
  await expect.poll(() => board.titles("Done")).toEqual(["Alpha"]);
  expect(requests.filter((request) => request.includes("/cards"))).toEqual([
    `POST /cards/${board.cardId("Alpha")}/move`,
  ]);
});

test("ten quick moves wait their turn and all hold", async ({ owner, open }) => {
  const titles = [..."ABCDEFGHIJ"];
  const board = await owner.createBoard({ "To do": titles, Done: [] });
  const screen = await open(owner, board.path);

  // On a slow machine the first move times out and is sent again, so every attempt is held.
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await screen.route("**/move", (route) => released.then(() => route.continue()));
  for (const title of titles) await screen.dragTo(title, "Done");
  await expect(screen.titles("Done")).toHaveText(titles);
  expect(await board.titles("Done")).toEqual([]);

  release();
  await expect.poll(() => board.titles("Done")).toEqual(titles);
  await screen.page.reload();
  await expect(screen.titles("Done")).toHaveText(titles);
});

test("in a sorted view a card lands where it sorts", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Mango"], Done: ["😀 Smile", "zebra", "Apple"] });
  const screen = await open(owner, `${board.path}?sort=title`);
  await screen.dragTo("Mango", "Done");
  await expect.poll(() => board.titles("To do")).toEqual([]);

  await expect(screen.titles("Done")).toHaveText(["Apple", "Mango", "zebra", "😀 Smile"]);

  await test.step("also in the column that someone has just moved it out of", async () => {
    await screen.lift(screen.card("Apple"));
    await board.move("Apple", "To do");
    await expect(screen.titles("To do")).toHaveText(["Apple"]);
    await screen.carryTo(await pointIn(screen.column("Done")));
    await screen.drop();
    await expect.poll(() => board.titles("To do")).toEqual([]);
  });
});

test("a second finger ends a drag, and so does the phone, even once the card has gone", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  const screen = await open(owner, board.path, phone);
  const carried = screen.page.locator(".drag-overlay > .card");

  let finger = await screen.touch(screen.card("Alpha"));
  await finger.addAnother(await pointIn(screen.card("Beta")));
  await expect(carried).toHaveCount(0);
  await finger.release();

  finger = await screen.touch(screen.card("Alpha"));
  await board.move("Alpha", "Done");
  await expect(screen.titles("To do")).toHaveText(["Beta"]);
  await expect(carried).toHaveCount(1);
  await finger.interrupt();
  await expect(carried).toHaveCount(0);
});
