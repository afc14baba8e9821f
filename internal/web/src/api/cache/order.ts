import type { Card, Sort } from "@/api/types";

export type Order = (a: Card, b: Card) => number;

const byId: Order = (a, b) => a.id - b.id;
const byDueDate: Order = (a, b) => compareCodePoints(a.due_date ?? "", b.due_date ?? "") || byId(a, b);
const byCreation: Order = (a, b) => Date.parse(a.created_at) - Date.parse(b.created_at) || byId(a, b);
const byChange: Order = (a, b) => Date.parse(a.updated_at) - Date.parse(b.updated_at) || byId(a, b);
const byTitle: Order = (a, b) => compareCodePoints(a.title_key, b.title_key) || byId(a, b);
const undatedLast: Order = (a, b) => Number(a.due_date === null) - Number(b.due_date === null);

/** The server's sorts. Ties go by id, in the sort's direction. */
export const orders: Record<Sort, Order> = {
  manual: (a, b) => a.position - b.position || byId(a, b),
  due: (a, b) => undatedLast(a, b) || byDueDate(a, b),
  "-due": (a, b) => undatedLast(a, b) || byDueDate(b, a),
  created: byCreation,
  "-created": (a, b) => byCreation(b, a),
  updated: byChange,
  "-updated": (a, b) => byChange(b, a),
  title: byTitle,
  "-title": (a, b) => byTitle(b, a),
};

/** JavaScript's `<` compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. PostgreSQL does not. */
function compareCodePoints(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
