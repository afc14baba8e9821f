import type { CustomField } from "./types";

/** The address, if it is of a kind that is safe to follow. */
export const safeAddress = (text: string) => (/^(https?:\/\/|mailto:)/i.test(text) ? text : undefined);

/** What was typed into a text, number or URL field, as the API takes it. */
export function parseTyped({ name, type }: Pick<CustomField, "name" | "type">, typed: string): string | number | null {
  if (typed === "") return null;
  if (type === "url") return /^[a-z][a-z\d+-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`;
  if (type !== "number") return typed;
  // A comma can be the decimal mark, but "1,000" could be either, so it is refused and not misread.
  const number = /^[+-]?[1-9]\d{0,2},\d{3}$/.test(typed) ? Number.NaN : Number(typed.replace(",", "."));
  if (Number.isFinite(number)) return number;
  throw new Error(`The field “${name}” takes a number, such as 1200 or 2.5.`);
}
