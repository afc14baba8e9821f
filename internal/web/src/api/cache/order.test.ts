import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Card, CustomField, Sort } from "@/api/types";
import { orderBy } from "./order";

/** The server's tests load the same cards into PostgreSQL, and expect the same orders. */
const fixture: { fields: CustomField[]; cards: Card[]; orders: Record<Sort, number[]> } = JSON.parse(
  readFileSync(new URL("../../../../card/testdata/order.json", import.meta.url), "utf8"),
);

test.each(Object.keys(fixture.orders))("the %s sort orders as the server does, with ties by id", (sort) => {
  for (const cards of [fixture.cards, fixture.cards.toReversed()]) {
    expect(cards.toSorted(orderBy(sort, fixture.fields)).map(({ id }) => id)).toEqual(fixture.orders[sort]);
  }
});

test("creation times are compared as instants, whatever their offset", () => {
  const cards = ["2026-01-01T00:00:00Z", "2026-01-01T01:00:00+02:00"].map(
    (created_at, id) => ({ id, created_at }) as Card,
  );
  expect(cards.sort(orderBy("created", [])).map(({ id }) => id)).toEqual([1, 0]);
});
