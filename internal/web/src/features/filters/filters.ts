import { filtersOf } from "@/api/filter";
import type { Board, Filters, TagKind } from "@/api/types";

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

/** The filters without the labels and members that the board no longer has, or null if it has them all. */
export function withoutMissing({ label, assignee }: Filters, board: Board): Filters | null {
  const missing = (values: string[] | undefined, known: { id: number }[]) =>
    idsAmong(values).filter((id) => !known.some((thing) => thing.id === id));
  const [labels, members] = [missing(label, board.labels), missing(assignee, board.members)];
  if (labels.length + members.length === 0) return null;
  return {
    label: label?.filter((value) => !labels.includes(Number(value))),
    assignee: assignee?.filter((value) => !members.includes(Number(value))),
  };
}
