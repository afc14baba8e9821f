import type { ComponentType } from "react";
import type { LayoutProps } from "@/features/board/layout-props";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";
import type { Layout } from "./board-search";

/** The ways to draw a board's cards other than in columns. */
export const layouts: Record<Layout, ComponentType<LayoutProps>> = {
  table: onDemand(async () => (await import("./TableLayout")).TableLayout, NotFetched),
  calendar: onDemand(async () => (await import("@/features/board/dates/Calendar")).Calendar, NotFetched),
  timeline: onDemand(async () => (await import("@/features/board/dates/Timeline")).Timeline, NotFetched),
};
