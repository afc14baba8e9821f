import { expect, test } from "./harness";
import type { Screen } from "./harness/screen";
import { label, numbered, tag } from "./harness/tags";

const lane = ({ page }: Screen, name: string) => page.getByRole("group", { name, exact: true });
const cell = (screen: Screen, name: string, column: string) => lane(screen, name).getByRole("group", { name: column });
const titles = (screen: Screen, name: string, column: string) => cell(screen, name, column).locator(".card-face-title");
const count = (screen: Screen, name: string) => lane(screen, name).locator(".lane-count");

test("dragging between label lanes swaps that one label, and places the card", async ({ owner, open, site }) => {
  const board = await owner.createBoard({ "To do": ["Both", "Bug only", "Plain"], Done: ["Chore only"] });
  await label(owner, board, "Bug", ["Both", "Bug only"]);
  const urgent = await label(owner, board, "Urgent", ["Both"]);
  const chore = await label(owner, board, "Chore", ["Chore only"]);
  const screen = await open(owner, board.path, { viewport: { width: 1440, height: 1100 } });
  await screen.choose("Swimlanes", "Label");
  await expect(titles(screen, "Urgent", "To do")).toHaveText(["Both"]);
  const watcher = await open(owner, `${board.path}?lanes=label`, { server: site.second });

  await screen.drag(titles(screen, "Bug", "To do").first(), screen.card("Chore only"), { y: 0.2 });
  for (const each of [screen, watcher]) {
    await expect(titles(each, "Chore", "Done")).toHaveText(["Both", "Chore only"]);
    await expect(titles(each, "Urgent", "Done")).toHaveText(["Both"]);
    await expect(titles(each, "Bug", "To do")).toHaveText(["Bug only"]);
    await expect(count(each, "Chore")).toHaveText("2");
  }
  expect((await board.card("Both")).label_ids).toEqual([urgent, chore]);

  await screen.drag(screen.card("Bug only"), screen.card("Plain"), { y: 0.8 });
  await expect(titles(watcher, "No label", "To do")).toHaveText(["Plain", "Bug only"]);
  await expect(lane(watcher, "Bug")).toHaveCount(0);
});

test("an empty assignee lane takes a dragged card and a new one, and folds up", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const editor = await account("Editor");
  await board.addMember(editor, "editor");
  const screen = await open(owner, `${board.path}?lanes=assignee`);

  await screen.button("Show 2 empty lanes").click();
  await expect(cell(screen, "Editor", "To do")).toBeVisible();
  await expect(cell(screen, "Owner", "To do")).toBeVisible();
  await screen.drag(screen.card("Alpha"), cell(screen, "Editor", "To do"));
  await expect.poll(async () => (await board.card("Alpha")).assignee_ids).toEqual([editor.user.id]);
  expect(await board.titles("To do"), "a change of lane alone keeps the order").toEqual(["Alpha", "Beta"]);

  await cell(screen, "Editor", "To do").getByRole("button", { name: "Add card" }).click();
  await screen.page.keyboard.type("Gamma\n");
  await expect(titles(screen, "Editor", "To do")).toHaveText(["Alpha", "Gamma"]);
  await expect(screen.button("Hide 1 empty lane")).toBeVisible();

  await screen.button("Editor").click();
  await expect(screen.card("Alpha")).toHaveCount(0);
  await screen.page.reload();
  await expect(screen.button("Editor")).toHaveAttribute("aria-expanded", "false");
  await tag(owner, board, ["Beta"], { add_assignee_ids: [editor.user.id] });
  await expect(count(screen, "Editor")).toHaveText("3");
});

test("parent lanes name only the parents that the reader can see, and refuse a cycle", async ({
  owner,
  account,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Epic", "Story", "Errand"] });
  const plans = await owner.createBoard({ Later: ["Secret plan"] }, "Plans");
  await board.edit("Story", { parent_id: board.cardId("Epic") });
  await board.edit("Errand", { parent_id: plans.cardId("Secret plan") });
  const editor = await account("Editor");
  await board.addMember(editor, "editor");
  const screen = await open(editor, `${board.path}?lanes=parent`);

  await expect(titles(screen, "A card that you cannot see", "To do")).toHaveText(["Errand"]);
  await expect(titles(screen, "No parent", "To do")).toHaveText(["Epic"]);
  await screen.drag(titles(screen, "No parent", "To do"), titles(screen, "Epic", "To do"));
  await expect(screen.toasts()).toContainText(`${board.key}-1 was not moved`);
  await expect(titles(screen, "No parent", "To do")).toHaveText(["Epic"]);

  await screen.drag(screen.card("Errand"), cell(screen, "Epic", "To do"), { y: 0.9 });
  await expect.poll(async () => (await board.card("Errand")).parent_id).toBe(board.cardId("Epic"));
  await expect(titles(screen, "Epic", "To do")).toHaveText(["Story", "Errand"]);
});

test("lanes load as they come into view, page, and share one request for a remote move", async ({ owner, open }) => {
  const cards = numbered(70);
  const board = await owner.createBoard({ "To do": cards, Done: [] });
  const names = numbered(30, "Lane").slice(9);
  for (const [index, name] of names.entries()) await label(owner, board, name, cards.slice(0, index < 20 ? 1 : 70));
  const screen = await open(owner, `${board.path}?lanes=label&q=card`);
  await expect(titles(screen, "Lane 13", "To do")).toHaveText(["Card 1"]);
  await expect(screen.page.locator('[aria-busy="true"]')).toHaveCount(0);
  await expect(lane(screen, "Lane 30")).toHaveCount(0);

  const requests = screen.recordRequests();
  await board.move("Card 1", "Done");
  for (const name of names.slice(0, 4)) await expect(titles(screen, name, "Done")).toHaveText(["Card 1"]);
  await expect(screen.count("Done")).toHaveText("1");
  expect(requests).toEqual([`GET /boards/${board.id}/cards`]);

  await expect(async () => {
    await screen.page.evaluate(() => {
      for (const scroller of document.querySelectorAll("[data-scrolls]")) scroller.scrollTo(0, scroller.scrollHeight);
    });
    await expect(screen.card("Card 70")).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await expect(count(screen, "Lane 30")).toHaveText("70");
  expect(await titles(screen, "Lane 30", "To do").count()).toBeLessThan(30);

  await board.move("Card 1", "To do");
  await expect(screen.count("Done")).toHaveText("0");
  await screen.page.locator(".swimlanes").evaluate((scroller) => scroller.scrollTo(0, 0));
  await expect(titles(screen, "Lane 10", "To do")).toHaveText(["Card 1"]);
});

test("a selection is dragged to another lane together, and undone together", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Done: ["Delta"] });
  await label(owner, board, "Bug", ["Alpha", "Beta"]);
  await label(owner, board, "Chore", ["Delta"]);
  const screen = await open(owner, `${board.path}?lanes=label`);
  for (const title of ["Alpha", "Gamma"]) await screen.card(title).click({ modifiers: ["ControlOrMeta"] });

  await screen.drag(screen.card("Alpha"), screen.card("Delta"), { y: 0.2 });
  await expect(screen.toasts()).toContainText("2 cards moved to another lane of Done");
  await expect.poll(async () => (await board.card("Gamma")).label_ids).toHaveLength(1);
  await expect(titles(screen, "Chore", "Done")).toHaveText(["Alpha", "Gamma", "Delta"]);

  await screen.button("Undo").click();
  await expect(screen.toasts()).toContainText("2 cards moved back");
  await screen.page.reload();
  await expect(titles(screen, "Bug", "To do")).toHaveText(["Alpha", "Beta"]);
  await expect(titles(screen, "No label", "To do")).toHaveText(["Gamma"]);
  await expect(count(screen, "Chore")).toHaveText("1");
});

test("the keyboard walks down through the lanes, and moves a card along its own", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  await label(owner, board, "Bug", ["Alpha"]);
  const screen = await open(owner, `${board.path}?lanes=label`);
  await expect(screen.card("Beta")).toBeVisible();
  await screen.card("Alpha").getByRole("button").first().focus();
  for (const key of ["ArrowDown", "Alt+ArrowRight"]) await screen.page.keyboard.press(key);
  await expect(titles(screen, "No label", "Done")).toHaveText(["Beta"]);
  await expect.poll(() => board.titles("Done")).toEqual(["Beta"]);
});
