import { expect, test } from "vitest";
import type { BoardView, Card } from "@/api/types";
import { cardOf } from "./fake-board";
import { withUnchangedParts } from "./unchanged";
import { viewOf } from "./view";

const readOf = (...cards: Card[]) =>
  ({ rev: 1, board: { id: 1, columns: [{ id: 1 }] }, columns: [{ id: 1, cards }] }) as BoardView;

test("a read keeps the identity of the board and cards that have not changed", () => {
  const first = readOf(cardOf(1), cardOf(2));
  const second = readOf(cardOf(1), cardOf(2, { title: "Renamed" }), cardOf(3));
  const shared = withUnchangedParts(second, viewOf(first, {}));
  expect(shared).toEqual(second);
  expect(shared.board).toBe(first.board);
  expect(shared.columns[0]?.cards[0]).toBe(first.columns[0]?.cards[0]);
});
