import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body, SavedView, ViewSettings } from "@/api/types";

export interface Audience {
  shared?: boolean;
  team_id?: number | null;
}

/** Waits until the lists of views and feeds show a write. */
async function shown<Reply>(write: Promise<Reply>): Promise<Reply> {
  const reply = await write;
  await refresh([...keys.mine, "views"]);
  return reply;
}

export function createView(boardId: number | undefined, name: string, settings: ViewSettings, audience: Audience) {
  const request = boardId
    ? api.POST("/api/v1/boards/{id}/views", { ...byId(boardId), body: { name, settings, shared: audience.shared } })
    : api.POST("/api/v1/views", { body: { name, settings, team_id: audience.team_id ?? undefined } });
  return shown(unwrap(request));
}

export const editView = ({ id }: SavedView, body: Body<"/api/v1/views/{id}", "patch">) =>
  shown(unwrap(api.PATCH("/api/v1/views/{id}", { ...byId(id), body })));

export const deleteView = ({ id }: SavedView) => shown(unwrap(api.DELETE("/api/v1/views/{id}", byId(id))));

export const feedsQuery = queryOptions({
  queryKey: [...keys.mine, "views", "feeds"],
  queryFn: async () => (await unwrap(api.GET("/api/v1/calendar-feeds"))).feeds,
});

/** Returns the address, which the server never shows again. */
export const createFeed = async ({ id }: SavedView) =>
  (await shown(unwrap(api.POST("/api/v1/views/{id}/calendar-feed", byId(id))))).url;

export const revokeFeed = (id: number) => shown(unwrap(api.DELETE("/api/v1/calendar-feeds/{id}", byId(id))));
