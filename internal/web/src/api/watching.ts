import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";

type Watched = "card" | "board";

const paths = { card: "/api/v1/cards/{id}/watch", board: "/api/v1/boards/{id}/watch" } as const;

export const readWatching = async (kind: Watched, id: number) =>
  (await unwrap(api.GET(paths[kind], byId(id)))).watching;

export const watchingQuery = (kind: Watched, id: number) =>
  queryOptions({ queryKey: [...keys.watching, kind, id], queryFn: () => readWatching(kind, id) });

export async function setWatching(kind: Watched, id: number, watching: boolean): Promise<void> {
  await unwrap(watching ? api.PUT(paths[kind], byId(id)) : api.DELETE(paths[kind], byId(id)));
  await refresh(keys.watching);
}
