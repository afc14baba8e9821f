import { api } from "./client";
import { unwrap } from "./problem";
import type { ViewSettings } from "./types";

/** A socket hears one board, so a page of several polls this. It differs once any of them has changed. */
export async function readBoardsRevision({ board, team }: Pick<ViewSettings, "board" | "team">) {
  return (await unwrap(api.GET("/api/v1/all-cards/revision", { params: { query: { board, team } } }))).revision;
}
