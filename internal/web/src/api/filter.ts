import type { Filters } from "./types";
import { blockedFilterNames, dueFilterNames, startFilterNames, stateFilterNames } from "./vocabulary";

/** The server's limits. */
const longestText = 200;
const mostValues = 100;

const id = String.raw`[1-9]\d{0,14}`;
const whole = (pattern: string) => new RegExp(`^(${pattern})$`, "u");

const idOrNone = whole(`${id}|none`);
const userOrNone = whole(String.raw`${id}|none|me|name:[^\0]{1,${longestText}}`);
const priority = "urgent|high|medium|low|none";
const number = String.raw`-?\d+(\.\d+)?`;
const end = String.raw`(${number}|\d{4}-\d\d-\d\d)`;
const fieldMatch = whole(
  String.raw`${id}:(?=.{1,${longestText + 1}}$)(none|any|true|false|past|today|week|future|~[^\0]+|${end}|${end}\.\.${end}?|\.\.${end})`,
);

export const sortPattern = whole(`manual|-?(due|start|created|updated|title|key|estimate|priority|field:${id})`);
export const lanesPattern = whole(`assignee|label|parent|priority|blocked|field:${id}`);
export const laneIdPattern = whole(`${id}|${priority}|true|false`);

/** How each field of the API's filter is read. A field that the API gains fails to compile until it is here. */
const readers: { [Field in keyof Required<Filters>]: (given: unknown) => Filters[Field] } = {
  q: (given) => [...String(given ?? "").replaceAll("\0", "")].slice(0, longestText).join("") || undefined,
  label: (given) => listOf(idOrNone, given),
  label_name: (given) => listOf(whole(String.raw`[^\0]{1,${longestText}}`), given ?? ""),
  assignee: (given) => listOf(userOrNone, given),
  parent: (given) => listOf(idOrNone, given),
  due: (given) => oneOf(dueFilterNames, given),
  start: (given) => oneOf(startFilterNames, given),
  priority: (given) => listOf(whole(priority), given) as Filters["priority"],
  blocked: (given) => oneOf(blockedFilterNames, given),
  column: (given) => listOf(whole(id), given),
  state: (given) => oneOf(stateFilterNames, given),
  field: (given) => listOf(fieldMatch, given),
  not: (given) => listOf(/./, given),
};

const fields = Object.keys(readers) as (keyof Filters)[];

/** Reads a filter from a URL's parameters or from stored JSON, and drops what the server would refuse. */
export function parseFilters(given: Record<string, unknown>): Filters {
  const filters: Filters = Object.fromEntries(fields.map((field) => [field, readers[field](given[field])]));
  const inUse = namesInUse(filters);
  const not = filters.not?.filter((name) => inUse.includes(name));
  return { ...filters, not: not?.length ? not : undefined };
}

/** The filter alone, out of something that holds more. Every field is present, if only as undefined. */
export const filtersOf = (holder: Filters): Filters =>
  Object.fromEntries(fields.map((field) => [field, holder[field]]));

/** The filters that are set, as `not` names them: `label`, or `field:6` for one custom field. */
export const namesInUse = (filters: Filters): string[] => [
  ...fields.filter((field) => field !== "field" && field !== "not" && filters[field]?.length),
  ...new Set(filters.field?.map((match) => `field:${Number.parseInt(match, 10)}`)),
];

/** The assignee that stands for an imported name. Commas separate values, so the server takes a space for one. */
export const assigneeNamed = (name: string) => `name:${name.replaceAll(",", " ")}`;

export const nameInAssignee = (value: string) => /^name:(.*)/s.exec(value)?.[1];

export const isReversed = ({ not }: Filters, name: string) => not?.includes(name) ?? false;

/** 6 for the filter, sort or lanes named `field:6`. */
export const fieldIdIn = (name = "") => Number(/field:(\d+)/.exec(name)?.[1]) || undefined;

/** What the filter with this name asks for. */
export function valuesOf(filters: Filters, name: string): string[] {
  const fieldId = fieldIdIn(name);
  if (!fieldId) return [filters[name as keyof Filters] ?? []].flat();
  const prefix = `${fieldId}:`;
  return (filters.field ?? []).flatMap((match) => (match.startsWith(prefix) ? [match.slice(prefix.length)] : []));
}

/** The filters, with other values for the one with this name. */
export function withValues(filters: Filters, name: string, values: readonly string[]): Filters {
  const fieldId = fieldIdIn(name);
  if (!fieldId) return parseFilters({ ...filters, [name]: values.join() });
  const others = filters.field?.filter((match) => !match.startsWith(`${fieldId}:`)) ?? [];
  return parseFilters({ ...filters, field: [...others, ...values.map((value) => `${fieldId}:${value}`)] });
}

export const oneOf = <Value extends string>(names: Record<Value, string>, given: unknown) =>
  Object.keys(names).find((value): value is Value => value === given);

export const matching = (valid: RegExp, given: unknown) => valid.exec(String(given))?.[0];

/** Takes an array, or values separated by commas. */
export function listOf(valid: RegExp, given: unknown): string[] | undefined {
  const values = [...new Set(String(given).split(","))].filter((value) => valid.test(value));
  return values.length > 0 ? values.slice(-mostValues) : undefined;
}
