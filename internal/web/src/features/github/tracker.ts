import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, queryClient, refresh } from "@/api/query-client";
import type { Body, Tracker } from "@/api/types";

const path = "/api/v1/boards/{id}/tracker";
const of = (id: number) => ({ params: { path: { id } } });

export const providerNames: Record<Tracker["provider"], string> = {
  github: "GitHub",
  gitea: "Gitea",
  forgejo: "Forgejo",
};

/** Most of the sync's status is not a change to the board, so no frame reports it and it is polled. */
export const trackerQuery = (id: number) =>
  queryOptions({
    queryKey: ["tracker", id],
    queryFn: async ({ signal }) => (await unwrap(api.GET(path, { ...of(id), signal }))).tracker ?? null,
    refetchInterval: ({ state }) => (state.data?.syncing ? 1000 : 5000),
  });

async function cacheTracker(id: number, tracker: Tracker | null) {
  const { queryKey } = trackerQuery(id);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, tracker);
  void refresh(keys.everyCard);
}

export const connect = async (id: number, body: Body<typeof path, "put">) =>
  cacheTracker(id, await unwrap(api.PUT(path, { ...of(id), body })));

export const editTracker = async (id: number, body: Body<typeof path, "patch">) =>
  cacheTracker(id, await unwrap(api.PATCH(path, { ...of(id), body })));

export const syncNow = async (id: number) => cacheTracker(id, await unwrap(api.POST(`${path}/sync`, of(id))));

export const disconnect = (id: number) => unwrap(api.DELETE(path, of(id))).then(() => cacheTracker(id, null));
