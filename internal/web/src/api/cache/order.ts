import { fieldIdIn } from "@/api/filter";
import type { Card, CustomField, Sort } from "@/api/types";

export type Order = (a: Card, b: Card) => number;

/** What a card is sorted by. Null if it has no value. */
type Key = (card: Card) => string | number | null;

const priorities = ["urgent", "high", "medium", "low"];

const keys: Record<string, Key> = {
  manual: (card) => card.position,
  due: (card) => card.due_date,
  start: (card) => card.start_date,
  created: (card) => Date.parse(card.created_at),
  updated: (card) => Date.parse(card.updated_at),
  title: (card) => card.title_key,
  key: (card) => card.number,
  estimate: (card) => card.estimate,
  priority: (card) => card.priority && priorities.indexOf(card.priority),
};

/** The server's sorts. Cards with no value go last, and ties go by id, in the sort's direction. */
export function orderBy(sort: Sort, fields: readonly CustomField[]): Order {
  const direction = sort.startsWith("-") ? -1 : 1;
  const keyOf = keys[sort.replace("-", "")] ?? fieldKey(fields.find(({ id }) => id === fieldIdIn(sort)));
  return (a, b) => {
    const [x, y] = [keyOf(a), keyOf(b)];
    return Number(x === null) - Number(y === null) || direction * (compare(x, y) || a.id - b.id);
  };
}

function fieldKey(field: CustomField | undefined): Key {
  if (!field) return () => null;
  const ranks = new Map(field.options.map(({ name }, rank) => [name, rank]));
  const folded = new Map<string, string>();
  return ({ fields }) => {
    const value = fields[field.id];
    if (field.type === "checkbox") return Number(value === true);
    if (value === undefined) return null;
    if (typeof value === "number") return value;
    if (field.type.endsWith("select"))
      return Math.min(...[value].flat().map((name) => ranks.get(`${name}`) ?? ranks.size));
    const text = String(value);
    if (!folded.has(text)) folded.set(text, textKey(text));
    return folded.get(text) ?? null;
  };
}

const plainLetters: Record<string, string> = { ς: "σ", ı: "i", ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe" };
const indexedLength = 500;

/** As the database's fold_text, cut where its index of values cuts it. */
function textKey(text: string): string {
  const lowered = text.normalize("NFKD").toLowerCase();
  const unaccented = lowered.replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return [...unaccented.replace(/[ςıøłđßæœ]/g, (letter) => plainLetters[letter] ?? letter)]
    .slice(0, indexedLength)
    .join("");
}

/** JavaScript's `<` compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. PostgreSQL does not. */
function compare(a: ReturnType<Key>, b: ReturnType<Key>): number {
  if (typeof a !== "string" || typeof b !== "string") return Number(a) - Number(b);
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
