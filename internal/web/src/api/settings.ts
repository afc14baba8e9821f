import { queryOptions } from "@tanstack/react-query";
import { api } from "./client";
import { unwrap } from "./problem";
import { keys, queryClient } from "./query-client";
import type { Body } from "./types";

/** What admins have chosen for everyone. */
export const settingsQuery = queryOptions({
  queryKey: [...keys.mine, "settings"],
  queryFn: () => unwrap(api.GET("/api/v1/settings")),
});

export async function editSettings(body: Body<"/api/v1/settings", "patch">): Promise<void> {
  queryClient.setQueryData(settingsQuery.queryKey, await unwrap(api.PATCH("/api/v1/settings", { body })));
}
