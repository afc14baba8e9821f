import type { FlowFilter } from "@/api/flow";
import type { Board } from "@/api/types";
import { addDays, isDate } from "@/ui/display/plain-date";

export const ranges = [14, 30, 90, 180, 365];
export const usualRange = 90;

/** What the Flow page's URL holds. `from` and `to` take the place of `days`, which ends today. */
export interface FlowSearch {
  days?: number;
  from?: string;
  to?: string;
  /** Named apart from the board's own filters, which this page's route inherits. */
  labelled?: number;
  assigned?: number;
}

const id = (value: unknown) => (Number.isSafeInteger(Number(value)) && Number(value) > 0 ? Number(value) : undefined);
const date = (value: unknown) => (typeof value === "string" && isDate(value) ? value : undefined);

export function parseFlowSearch({ days, from, to, labelled, assigned }: Record<string, unknown>): FlowSearch {
  return {
    days: ranges.find((range) => range === Number(days)),
    from: date(from),
    to: date(to),
    labelled: id(labelled),
    assigned: id(assigned),
  };
}

/** Without a label or a member that the board no longer has. */
export const withoutMissing = (search: FlowSearch, { labels, members, more_members }: Board): FlowSearch => ({
  ...search,
  labelled: labels.find(({ id }) => id === search.labelled)?.id,
  assigned: more_members ? search.assigned : members.find(({ id }) => id === search.assigned)?.id,
});

export const firstDayOf = ({ days = usualRange, from, to }: FlowSearch, today: string) =>
  from ?? addDays(to ?? today, 1 - days);

export function filterOf(search: FlowSearch, today: string): FlowFilter {
  const { to, labelled, assigned } = search;
  return {
    from: firstDayOf(search, today),
    to,
    label: labelled ? [labelled] : undefined,
    assignee: assigned ? [assigned] : undefined,
  };
}
