import type { ShownView } from "@/api/cache/pending";
import type { zoomNames } from "@/api/vocabulary";

export type Zoom = keyof typeof zoomNames;

/** Which days the calendar and the timeline show. */
export interface Period {
  /** One of them. Without it, today. */
  date?: string;
  zoom?: Zoom;
}

/** What the board's page gives to a layout, such as the table. */
export interface LayoutProps {
  /** The board through the URL's filters and sort, with no swimlanes. */
  view: ShownView;
  period: Period;
  onPeriod(change: Period): void;
  onOpenCard(id: number): void;
}
