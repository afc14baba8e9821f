import { api } from "./client";
import { unwrap } from "./problem";
import type { ViewSettings } from "./types";

/** Differs once any of these boards has changed. */
export async function readBoardsRevision({ board, team }: Pick<ViewSettings, "board" | "team">) {
  return (await unwrap(api.GET("/api/v1/all-cards/revision", { params: { query: { board, team } } }))).revision;
}
