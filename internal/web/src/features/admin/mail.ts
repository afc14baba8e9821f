import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";

const mailKey = [...keys.mine, "mail"];

export const mailServerQuery = queryOptions({
  queryKey: [...mailKey, "server"],
  queryFn: () => unwrap(api.GET("/api/v1/mail")),
});

export const mailLogQuery = (failed: boolean) =>
  infiniteQueryOptions({
    queryKey: [...mailKey, "log", failed],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/mail/log", { params: { query: { failed, cursor } }, signal })),
    ...byCursor,
  });

export async function sendTestMail(): Promise<void> {
  await unwrap(api.POST("/api/v1/mail/test"));
  await refresh(mailKey);
}
