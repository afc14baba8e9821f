import { expect, test } from "vitest";
import type { Card, Sort } from "@/api/types";
import { cardOf } from "./fake-board";
import { orders } from "./order";

const cases: Record<Sort, Partial<Card>[]> = {
  manual: [{ position: -5 }, { position: 7 }, { position: 7 }, { position: 2 ** 53 - 1 }],
  due: [{ due_date: "2025-12-31" }, { due_date: "2026-01-01" }, { due_date: null }, { due_date: null }],
  created: [
    { created_at: "2026-01-01T01:00:00+02:00" },
    { created_at: "2026-01-01T00:00:00Z" },
    { created_at: "2026-01-01T00:00:00.5Z" },
    { created_at: "2026-01-01T00:00:00.500Z" },
  ],
  title: ["10", "9", "a", "a", "ab", "z", "é", "日本", "\uff5e", "😀", "😁"].map((title) => ({ title })),
};

test.each(Object.keys(cases) as Sort[])("the %s sort orders as the server does, with ties by id", (sort) => {
  const sorted = cases[sort].map((fields, index) => cardOf(index + 1, fields));
  expect(sorted.toReversed().sort(orders[sort])).toEqual(sorted);
});
