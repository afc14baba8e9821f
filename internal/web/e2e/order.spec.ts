import { expect, test } from "./harness";
import { numbered } from "./harness/tags";

test("the last of 200 cards goes to the top 100 times, on both screens and after a reload", async ({
  owner,
  open,
  site,
}) => {
  test.slow();
  const titles = numbered(200);
  const board = await owner.createBoard({ Backlog: titles });
  const screens = [await open(owner, board.path), await open(owner, board.path, { server: site.second })];

  let top = "Card 1";
  for (const last of titles.slice(100).reverse()) {
    await board.move(last, "Backlog", { before_id: board.cardId(top) });
    top = last;
    for (const screen of screens) await screen.titles("Backlog").first().getByText(last, { exact: true }).waitFor();
  }

  expect(await board.titles("Backlog")).toEqual([...titles.slice(100), ...titles.slice(0, 100)]);
  for (const screen of screens) {
    await screen.page.reload();
    await expect(screen.titles("Backlog").first()).toHaveText("Card 101");
  }
});

test("a card dropped above the first one that a filter shows is right before it", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["One", "Two", "Three", "Four shown", "Five shown", "Six shown"] });
  const screen = await open(owner, `${board.path}?q=shown`);
  await screen.dragBefore("Six shown", "Four shown");
  await expect(screen.titles("To do")).toHaveText(["Six shown", "Four shown", "Five shown"]);

  const order = ["One", "Two", "Three", "Six shown", "Four shown", "Five shown"];
  await expect.poll(() => board.titles("To do")).toEqual(order);
  await screen.button("Clear filters").click();
  await expect(screen.titles("To do")).toHaveText(order);
});

test("a drop between cards that share a position holds, and they keep their order", async ({ owner, open, site }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Inbox: ["Dropped"] });
  await site.sql(`UPDATE memberships SET position = 7 WHERE column_id = ${board.columnId("To do")}`);
  const screen = await open(owner, board.path);
  const watcher = await open(owner, board.path, { server: site.second });

  await screen.dragBefore("Dropped", "Gamma");
  const order = ["Alpha", "Beta", "Dropped", "Gamma"];
  await expect.poll(() => board.titles("To do")).toEqual(order);
  for (const each of [watcher, screen]) await expect(each.titles("To do")).toHaveText(order);
});
