import {
  filtersOf,
  laneIdPattern,
  lanesPattern,
  listOf,
  matching,
  oneOf,
  parseFilters,
  sortPattern,
} from "@/api/filter";
import type { Filters, LaneKind, Sort, ViewSettings, ViewSpec } from "@/api/types";
import { zoomNames } from "@/api/vocabulary";
import type { Period } from "@/features/board/layout-props";
import { isDate } from "@/ui/display/plain-date";

/** What a board's URL holds: its filters, sort and swimlanes, and what is open over it. */
export interface BoardSearch extends Filters, Period {
  /** Without one, the cards are in columns. */
  layout?: Layout;
  /** The table's columns, such as `due` and `field:12`, if not the usual ones. */
  columns?: string[];
  sort?: Sort;
  lanes?: LaneKind;
  /** The swimlanes that are folded up, each as the end of its name: `4`, `high` or `none`. */
  collapsed?: string[];
  /** Whether swimlanes with no cards are shown. */
  empty?: true;
  /** The saved view that these settings began as. */
  view?: number;
  /** Its key, or its id. */
  card?: string | number;
  /** The image in the viewer. */
  file?: number;
  /** What to bring into view, as in `comment-12` or `file-3`. */
  at?: string;
  panel?: Panel;
}

export const layoutNames = { table: "Table", calendar: "Calendar", timeline: "Timeline" };
export type Layout = keyof typeof layoutNames;

const panels = { activity: "Activity", archive: "Archive", automation: "Automation" };
export type Panel = keyof typeof panels;

export const idOf = (value: unknown) => (Number.isSafeInteger(Number(value)) ? Number(value) : undefined);
const keyOf = (value: unknown) => (typeof value === "string" && /^\w+-\d+$/.test(value) ? value : undefined);

/** Drops what the server would refuse, so that a mangled link still opens the board. */
export function parseBoardSearch(search: Record<string, unknown>): BoardSearch {
  return {
    ...parseFilters(search),
    card: idOf(search.card) ?? keyOf(search.card),
    file: idOf(search.file),
    view: idOf(search.view),
    layout: oneOf(layoutNames, search.layout),
    columns: listOf(/^[a-z]{1,20}(:\d{1,15})?$/, search.columns ?? ""),
    at: keyOf(search.at),
    date: typeof search.date === "string" && isDate(search.date) ? search.date : undefined,
    zoom: oneOf(zoomNames, search.zoom),
    panel: oneOf(panels, search.panel),
    sort: matching(sortPattern, search.sort),
    lanes: matching(lanesPattern, search.lanes),
    collapsed: listOf(laneIdPattern, search.collapsed),
    empty: search.empty ? true : undefined,
  };
}

/** Names each field, since the router passes on parameters that it was not told about. */
export const viewSpecOf = (search: BoardSearch): ViewSpec => ({
  ...filtersOf(search),
  q: search.q?.trim() || undefined,
  sort: search.sort,
  lanes: search.layout ? undefined : search.lanes,
});

/** What a saved view keeps of the address. */
export const settingsOf = (search: BoardSearch): ViewSettings => ({
  ...viewSpecOf(search),
  sort: search.sort === "manual" ? undefined : search.sort,
  lanes: search.lanes,
  layout: search.layout,
  zoom: search.layout === "timeline" && search.zoom !== "weeks" ? search.zoom : undefined,
  columns: search.columns,
});

export interface AllCardsSearch extends BoardSearch, Pick<ViewSettings, "board" | "team"> {}

export const parseAllCardsSearch = (search: Record<string, unknown>): AllCardsSearch => ({
  ...parseBoardSearch(search),
  board: listOf(/^\d{1,15}$/, search.board),
  team: listOf(/^(\d{1,15}|mine)$/, search.team),
});
