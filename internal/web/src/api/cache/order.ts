import type { Card, Sort } from "@/api/types";

export type Order = (a: Card, b: Card) => number;

/** The server's four sorts. Ties go by id. */
export const orders: Record<Sort, Order> = {
  manual: (a, b) => a.position - b.position || a.id - b.id,
  due: (a, b) => compareDueDates(a.due_date, b.due_date) || a.id - b.id,
  created: (a, b) => Date.parse(a.created_at) - Date.parse(b.created_at) || a.id - b.id,
  title: (a, b) => compareCodePoints(a.title_key, b.title_key) || a.id - b.id,
};

function compareDueDates(a: string | null, b: string | null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return compareCodePoints(a, b);
}

/** JavaScript's `<` compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. PostgreSQL does not. */
function compareCodePoints(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
