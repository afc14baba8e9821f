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

for (const sort of ["manual", "due", "created", "title"] as const) {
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
