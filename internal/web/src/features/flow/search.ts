import { addDays, isDate } from "@/ui/display/plain-date";

export const ranges = [14, 30, 90, 180, 365];
export const usualRange = 90;

/** Some days, in a URL. `from` and `to` take the place of `days`, which ends today. */
export interface RangeSearch {
  days?: number;
  from?: string;
  to?: string;
}

/** What the Flow page's URL holds, besides the board's filters. */
export interface FlowSearch extends RangeSearch {
  compare?: true;
}

export interface ReplaySearch extends RangeSearch {
  /** The moment shown, if not the end of the range. */
  moment?: string;
}

const date = (value: unknown) => (typeof value === "string" && isDate(value) ? value : undefined);

const parseRange = ({ days, from, to }: Record<string, unknown>): RangeSearch => ({
  days: ranges.find((range) => range === Number(days)),
  from: date(from),
  to: date(to),
});

export const parseFlowSearch = (search: Record<string, unknown>): FlowSearch => ({
  ...parseRange(search),
  compare: search.compare ? true : undefined,
});

export const parseReplaySearch = (search: Record<string, unknown>): ReplaySearch => ({
  ...parseRange(search),
  moment: date(String(search.moment).slice(0, 10)) && (new Date(String(search.moment)).toJSON() ?? undefined),
});

export const rangeOf = ({ days = usualRange, from, to }: RangeSearch, today: string) => ({
  from: from ?? addDays(to ?? today, 1 - days),
  to,
});
