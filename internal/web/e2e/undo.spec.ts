import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { openCard } from "./harness/card";
import { label, numbered } from "./harness/tags";

test("a drag is undone from its toast, beside the neighbour that is left", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma", "Delta"], Done: [] });
  const screen = await open(owner, board.path);

  await screen.dragTo("Gamma", "Done");
  await expect(screen.toasts()).toContainText(`${board.key}-3 moved to DonePosition 1 of 1`);
  await screen.toasts().hover();
  await board.move("Beta", "Done");
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Delta"]);
  await screen.button("Undo").click();
  await expect.poll(() => board.titles("To do")).toEqual(["Alpha", "Gamma", "Delta"]);
  await expect(screen.toasts()).toContainText(`${board.key}-3 moved back`);
});

test("Ctrl+Z walks back through moves and archiving, of one card and of many", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["A1", "A2", "A3", "A4"], Doing: ["B1", "B2"], Done: [] });
  const screen = await open(owner, board.path);
  const columns = () => Promise.all(["To do", "Doing", "Done"].map((column) => board.titles(column)));
  const undo = () => screen.press("ControlOrMeta+z");
  await expect(screen.card("A1")).toBeVisible();

  await screen.press("j", "j", "e");
  await expect(screen.toasts()).toContainText(`${board.key}-2 archived`);
  for (const title of ["A1", "A4", "B1"]) await screen.card(title).click({ modifiers: ["ControlOrMeta"] });
  await screen.press("m");
  await screen.page.keyboard.type("done\n");
  await expect.poll(columns).toEqual([["A3"], ["B2"], ["A1", "A4", "B1"]]);
  await screen.press("e");
  await expect(screen.toasts()).toContainText("3 cards archived");

  await undo();
  await expect(screen.titles("Done")).toHaveText(["A1", "A4", "B1"]);
  await undo();
  await expect.poll(columns).toEqual([["A1", "A3", "A4"], ["B1", "B2"], []]);
  await undo();
  await expect.poll(columns).toEqual([["A1", "A2", "A3", "A4"], ["B1", "B2"], []]);
});

test("undoing faster than the server answers takes back the right steps", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();

  const release = await screen.hold("**/move");
  await screen.press("j", "Alt+ArrowRight", "e", "ControlOrMeta+z", "ControlOrMeta+z");
  release();
  await expect(screen.toasts()).toContainText(`${board.key}-1 moved back`);
  await expect.poll(() => board.titles("To do")).toEqual(["Alpha", "Beta"]);
});

test("undo is refused, with the reason, when the old column is gone, or someone else has moved the card on", async ({
  owner,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Doing: [], Done: [] });
  const screen = await open(owner, board.path);

  for (const [column, interfere, reason] of [
    [
      "Doing",
      () => unwrap(owner.api.POST("/api/v1/columns/{id}/archive", byId(board.columnId("To do")))),
      "The column is archived",
    ],
    ["Done", () => board.move("Alpha", "Doing"), "has been moved since"],
  ] as const) {
    await screen.card("Alpha").getByRole("button").press("Alt+ArrowRight");
    await screen.button("Undo").hover();
    await expect.poll(() => board.titles(column)).toEqual(["Alpha"]);
    await interfere();
    await screen.press("ControlOrMeta+z");
    await expect(screen.toasts()).toContainText(reason);
  }
});

test("under a filter, in a column longer than a page, undo restores the stored order or says who is in the way", async ({
  owner,
  account,
  open,
}) => {
  const titles = numbered(60).map((title, index) => (index % 28 === 0 ? `${title} apple` : title));
  const board = await owner.createBoard({ "To do": titles, Doing: [], Done: [] });
  const other = await account("Other");
  await board.addMember(other, "editor");
  const screen = await open(owner, `${board.path}?q=apple`);
  const moveRight = (title: string) => screen.card(title).getByRole("button").press("Alt+ArrowRight");

  // Nothing reaches the server until both steps and both undos have been asked for.
  const release = await screen.hold("**/move");
  await moveRight("Card 57 apple");
  await screen.press("e", "ControlOrMeta+z", "ControlOrMeta+z");
  await screen.loseReply("**/batch/move");
  release();
  await expect(screen.toasts()).toContainText(`${board.key}-57 moved back`);
  expect(await board.titles("To do")).toEqual(titles);
  await expect(screen.titles("To do")).toHaveText(["Card 1 apple", "Card 29 apple", "Card 57 apple"]);

  await moveRight("Card 29 apple");
  await expect.poll(() => board.titles("Doing")).toEqual(["Card 29 apple"]);
  await board.edit("Card 29 apple", { title: "Card 29" });
  const onward = { ...byId(board.cardId("Card 29 apple")), body: { column_id: board.columnId("Done") } };
  await unwrap(other.api.POST("/api/v1/cards/{id}/move", onward));
  await screen.press("ControlOrMeta+z");
  await expect(screen.toasts()).toContainText(`Nothing was undone${board.key}-29 has been moved since.`);
  expect(await board.titles("Done")).toEqual(["Card 29"]);
});

test("Ctrl+Z also covers columns, a change of lane and a move to another board", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Doing: [], Done: [] });
  await owner.createBoard({ Inbox: [] }, "Elsewhere");
  const bug = await label(owner, board, "Bug", ["Alpha", "Beta"]);
  const screen = await open(owner, `${board.path}?lanes=label`);

  await screen.drag(screen.card("Alpha"), screen.card("Gamma"), { y: 0.8 });
  await expect.poll(() => board.titles("To do")).toEqual(["Beta", "Gamma", "Alpha"]);
  // For a moment after a drag, clicks are swallowed.
  await screen.card("Beta").getByRole("button").press("Enter");
  await screen.button("Move to another board").click();
  await screen.button("Move card").click();
  await expect(screen.toasts()).toContainText("Moved to Elsewhere");
  await screen.choose("Menu of Done", "Move left");
  await expect(screen.columnNames()).toHaveText(["To do", "Done", "Doing"]);
  await screen.choose("Menu of To do", "Archive column");
  await expect(screen.columnNames()).toHaveText(["Done", "Doing"]);
  await expect(screen.page.getByRole("menu")).toBeHidden();

  await screen.press(...Array<string>(4).fill("ControlOrMeta+z"));
  await expect(screen.columnNames()).toHaveText(["To do", "Doing", "Done"]);
  await expect(screen.page.getByRole("group", { name: "Bug" }).locator(".card-face-title")).toHaveText([
    "Alpha",
    "Beta",
  ]);
  expect(await board.titles("To do")).toEqual(["Alpha", "Beta", "Gamma"]);
  expect(await board.card("Beta")).toMatchObject({ number: 2, label_ids: [bug] });
});

test("a detached child is attached again with its share", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Epic", "One", "Two", "Three"] });
  for (const title of ["One", "Two", "Three"]) await board.edit(title, { parent_id: board.cardId("Epic") });
  await board.edit("One", { share: 60 });
  await board.edit("Two", { share: 30 });
  const screen = await openCard(open, owner, board, "Epic");

  await screen.button("Detach One").click();
  await expect(screen.field("Share of One")).toBeHidden();
  await screen.button("Attach again").click();
  await expect(screen.field("Share of One")).toHaveValue("60");
  await expect(screen.field("Share of Two")).toHaveValue("30");
});
