import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";

const titles = [
  "zebra",
  "Éclair",
  "😀 smile",
  "eclair",
  "\uff5e wave",
  "Apple",
  "apple",
  "10",
  "9",
  "日本",
  "Straße",
  "a b",
];
const dueDates = ["2026-03-12", null, "2025-12-31"];

for (const sort of ["manual", "due", "created", "title", "-due"] as const) {
  test(`cards that arrive live take the server's ${sort} order`, async ({ owner, open }) => {
    const board = await owner.createBoard({ Inbox: titles, Sorted: [] });
    const screen = await open(owner, `${board.path}?sort=${sort}`);
    const requests = screen.recordRequests();
    for (const [index, title] of titles.toReversed().entries()) {
      await board.edit(title, { due_date: dueDates[index % dueDates.length] });
      await board.move(title, "Sorted");
    }

    const params = { path: { id: board.columnId("Sorted") }, query: { sort } };
    const { cards } = await unwrap(owner.api.GET("/api/v1/columns/{id}/cards", { params }));
    expect(cards).toHaveLength(titles.length);
    await expect(screen.titles("Sorted")).toHaveText(cards.map((card) => card.title));
    expect(requests, "the browser did the sorting").toEqual([]);
  });
}

test("sorted by recent change, a card from a page not yet loaded comes to the top", async ({ owner, open }) => {
  const board = await owner.createBoard({
    Backlog: Array.from({ length: 70 }, (_, index) => `Card ${index + 1}`),
    Doing: ["Begun"],
  });
  const screen = await open(owner, board.path);
  await screen.choose("Sort", "Recently changed");
  const top = screen.titles("Backlog").first();
  await expect(top).toHaveText("Card 70");
  await board.edit("Card 2", { estimate: 3 });
  await expect(top).toHaveText("Card 2");
  await board.assign("Card 1", owner);
  await expect(top).toHaveText("Card 1");

  const answer = await screen.hold(/\/move$/);
  await screen.dragTo("Card 69", "Doing");
  await expect(screen.titles("Doing"), "before the server answers").toHaveText(["Card 69", "Begun"]);
  answer();
  await expect.poll(() => board.titles("Doing")).toEqual(["Begun", "Card 69"]);
  await screen.page.reload();
  await expect(screen.titles("Doing")).toHaveText(["Card 69", "Begun"]);
});
