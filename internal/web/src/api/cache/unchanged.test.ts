import { expect, test } from "vitest";
import type { BoardView, Card } from "@/api/types";
import { cardOf } from "./fake-board";
import { viewSharing } from "./unchanged";
import { viewOf } from "./view";

const readOf = (rev: number, name: string, ...cards: Card[]) =>
  ({
    rev,
    board: { id: 1, rev, columns: [{ id: 1, name, count: cards.length }] },
    columns: [{ id: 1, cards: cards.map((card) => ({ ...card, rev })) }],
  }) as BoardView;

const first = readOf(1, "To do", cardOf(1), cardOf(2));

test("a read keeps the identity of the board and cards that have not changed", () => {
  const second = readOf(2, "To do", cardOf(1), cardOf(2, { title: "Renamed" }), cardOf(3));
  const shared = viewSharing(second, {}, viewOf(first, {}));
  expect(shared.lists.get(1)?.cards.map(({ title }) => title)).toEqual(["Card 1", "Renamed", "Card 3"]);
  expect(shared.totals).toEqual({ 1: 3 });
  expect(shared.cardEntries.get(1)?.rev).toBe(2);
  expect(shared.board).toBe(first.board);
  expect(shared.lists.get(1)?.cards[0]).toBe(first.columns[0]?.cards[0]);
});

test("a board that has changed is taken as it was read", () => {
  const second = readOf(2, "Renamed", cardOf(1));
  expect(viewSharing(second, {}, viewOf(first, {})).board).toEqual(second.board);
});
