import type { ShownView } from "@/api/cache/pending";

/** What the board's page gives to a layout, such as the table. */
export interface LayoutProps {
  /** The board through the URL's filters and sort, with no swimlanes. */
  view: ShownView;
  onOpenCard(id: number): void;
}
