import { fieldNamed } from "@/api/cache/lanes";
import { fieldIdIn, filtersOf } from "@/api/filter";
import type { Board, CustomField, TagKind, ViewSpec } from "@/api/types";
import { filterNames } from "@/api/vocabulary";

export interface TagFilterProps {
  board: Board;
  kind: TagKind;
  values: readonly string[];
  onChange(values: string[]): void;
}

/** Laid over a URL, it clears every filter. */
export const noFilters = filtersOf({});

export const toggled = <Value extends string>(values: readonly Value[] = [], value: Value) =>
  values.includes(value) ? values.filter((other) => other !== value) : [...values, value];

/** The card, label or user ids among a filter's values, which also has words such as `none`. */
export const idsAmong = (values: readonly string[] = []) => values.map(Number).filter(Number.isInteger);

export const titleOf = (name: string, board?: Board) =>
  filterNames[name] ?? (board && fieldNamed(board, name)?.name) ?? "A field that is gone";

const hasOptions = ({ type }: CustomField) => type === "select" || type === "multi_select";

export const makesLanes = (field: CustomField) => hasOptions(field) || field.type === "checkbox";

/** The parts of a view that name something that the board no longer has, each without that. Null if it has them all. */
export function withoutMissing({ label, assignee, field, sort, lanes }: ViewSpec, board: Board): ViewSpec | null {
  const isAmong = (things: { id: number }[]) => (value: string) =>
    !/^\d+$/.test(value) || things.some(({ id }) => id === Number(value));
  const ifField = (name: string | undefined, fields: CustomField[]) =>
    !fieldIdIn(name) || fieldNamed({ fields }, name) ? name : undefined;
  function isPossible(match: string) {
    const named = fieldNamed(board, `field:${match}`);
    return named && (!hasOptions(named) || isAmong(named.options)(match.replace(/^\d+:/, "")));
  }

  const kept = {
    label: label?.filter(isAmong(board.labels)),
    assignee: assignee?.filter(isAmong(board.members)),
    field: field?.filter(isPossible),
    sort: ifField(sort, board.fields),
    lanes: ifField(lanes, board.fields.filter(makesLanes)),
  };
  return JSON.stringify(kept) === JSON.stringify({ label, assignee, field, sort, lanes }) ? null : kept;
}
