import type { Filters } from "./types";
import { dueFilterNames } from "./vocabulary";

/** The server's limits. */
const longestText = 200;
const mostValues = 100;

export const idOrNone = /^([1-9]\d{0,14}|none)$/;
const userOrNone = /^([1-9]\d{0,14}|none|me)$/;

/** How each field of the API's filter is read. A field that the API gains fails to compile until it is here. */
const readers: { [Field in keyof Required<Filters>]: (given: unknown) => Filters[Field] } = {
  q: (given) => [...String(given ?? "").replaceAll("\0", "")].slice(0, longestText).join("") || undefined,
  label: (given) => listOf(idOrNone, given),
  assignee: (given) => listOf(userOrNone, given),
  parent: (given) => listOf(idOrNone, given),
  due: (given) => oneOf(dueFilterNames, given),
};

const fields = Object.keys(readers) as (keyof Filters)[];

/** Reads a filter from a URL's parameters or from stored JSON, and drops what the server would refuse. */
export const parseFilters = (given: Record<string, unknown>): Filters =>
  Object.fromEntries(fields.map((field) => [field, readers[field](given[field])]));

/** The filter alone, out of something that holds more. Every field is present, if only as undefined. */
export const filtersOf = (holder: Filters): Filters =>
  Object.fromEntries(fields.map((field) => [field, holder[field]]));

export const oneOf = <Value extends string>(names: Record<Value, string>, given: unknown) =>
  Object.keys(names).find((value): value is Value => value === given);

/** Takes an array, or values separated by commas. */
export function listOf(valid: RegExp, given: unknown): string[] | undefined {
  const values = [...new Set(String(given).split(","))].filter((value) => valid.test(value));
  return values.length > 0 ? values.slice(-mostValues) : undefined;
}
