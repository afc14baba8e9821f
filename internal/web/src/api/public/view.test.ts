import { expect, test } from "vitest";
import type { PublicBoard, PublicCard } from "@/api/types";
import { cardsIn, emptyView, type PublicView, withBoard, withChange, withPage } from "./view";

const card = (id: number, position: number, column_id = 1) => ({ id, position, column_id }) as PublicCard;
const ids = (view: PublicView, columnId: number) => cardsIn(view, columnId).map(({ id }) => id);

const board = (rev: number, cards: PublicCard[], next_cursor: string | null): PublicBoard => ({
  name: "Board",
  today: "2027-01-01",
  rev,
  columns: [{ id: 1, name: "To do", kind: "todo", count: 4, cards, next_cursor }],
});

test("a frame that overtakes a read is not undone by it", () => {
  const change = { read_at: 6, card_ids: [1, 2], cards: [card(2, 5)], counts: { 1: 3 } };
  const read = board(5, [card(1, 10), card(3, 15), card(2, 20)], null);
  for (const view of [withBoard(withChange(emptyView, change), read), withChange(withBoard(emptyView, read), change)]) {
    expect(ids(view, 1)).toEqual([2, 3]);
    expect(view.counts.byColumn).toEqual({ 1: 3 });
  }
});

test("a frame that a read has overtaken brings nothing back", () => {
  const view = withBoard(emptyView, board(7, [], null));
  expect(ids(withChange(view, { read_at: 6, card_ids: [1], cards: [card(1, 10)], counts: {} }), 1)).toEqual([]);
});

test("a card past the end waits for its page, and an older page does not bring back what has left", () => {
  let view = withBoard(emptyView, board(5, [card(1, 10), card(2, 20)], "more"));
  view = withChange(view, { read_at: 6, card_ids: [1, 3], cards: [card(1, 50), card(3, 1, 2)], counts: {} });
  expect(ids(view, 1)).toEqual([2]);
  view = withPage(view, 1, { rev: 5, cards: [card(3, 30), card(4, 40)], next_cursor: null });
  expect([ids(view, 1), ids(view, 2)]).toEqual([[2, 4, 1], [3]]);
});
