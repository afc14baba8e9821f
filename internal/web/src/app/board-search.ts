import { filtersOf } from "@/api/cache/view";
import type { Filters, LaneKind, Sort, ViewSpec } from "@/api/types";
import { dueFilterNames, laneKindNames, sortNames } from "@/api/vocabulary";

/** What a board's URL holds: its filters, sort and swimlanes, and the open card. */
export interface BoardSearch extends Filters {
  sort?: Sort;
  lanes?: LaneKind;
  /** The swimlanes that are folded up: ids, and `none`. */
  collapsed?: string[];
  /** Whether swimlanes with no cards are shown. */
  empty?: true;
  card?: number;
}

/** The server's limits. */
const longestText = 200;
const mostValues = 100;

const idOrNone = /^([1-9]\d{0,14}|none)$/;
const person = /^([1-9]\d{0,14}|none|me)$/;

/** Drops what the server would refuse, so that a mangled link still opens the board. */
export function parseBoardSearch(search: Record<string, unknown>): BoardSearch {
  const text = String(search.q ?? "").replaceAll("\0", "");
  return {
    card: Number.isSafeInteger(Number(search.card)) ? Number(search.card) : undefined,
    sort: oneOf(sortNames, search.sort),
    q: [...text].slice(0, longestText).join("") || undefined,
    label: listOf(idOrNone, search.label),
    assignee: listOf(person, search.assignee),
    parent: listOf(idOrNone, search.parent),
    due: oneOf(dueFilterNames, search.due),
    lanes: oneOf(laneKindNames, search.lanes),
    collapsed: listOf(idOrNone, search.collapsed),
    empty: search.empty ? true : undefined,
  };
}

/** Names each field, since the router passes on parameters that it was not told about. */
export const viewSpecOf = (search: BoardSearch): ViewSpec => ({
  ...filtersOf(search),
  q: search.q?.trim() || undefined,
  sort: search.sort,
  lanes: search.lanes,
});

const oneOf = <Value extends string>(names: Record<Value, string>, given: unknown) =>
  Object.keys(names).find((value): value is Value => value === given);

function listOf(valid: RegExp, given: unknown): string[] | undefined {
  const values = [...new Set(String(given).split(","))].filter((value) => valid.test(value));
  return values.length > 0 ? values.slice(-mostValues) : undefined;
}
