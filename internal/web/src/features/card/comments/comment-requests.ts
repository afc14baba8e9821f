import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Comment } from "@/api/types";
import type { CommentDraft } from "./comment-drafts";

export const commentsQuery = (id: number) =>
  infiniteQueryOptions({
    ...byCursor,
    queryKey: [...keys.card(id), "comments"],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET("/api/v1/cards/{id}/comments", {
          params: { path: { id }, query: { cursor, order: "latest", limit: 50 } },
          signal,
        }),
      ),
  });

export async function createComment(id: number, { body, key, sent = { body, key } }: CommentDraft) {
  const params = { path: { id }, header: { "Idempotency-Key": sent.key } };
  const posted = await unwrap(api.POST("/api/v1/cards/{id}/comments", { params, body: { body: sent.body } }));
  await (body === sent.body ? refresh(keys.card(id)) : editComment(posted, body));
}

export async function editComment({ id, card_id }: Comment, body: string) {
  await unwrap(api.PATCH("/api/v1/comments/{id}", { ...byId(id), body: { body } }));
  await refresh(keys.card(card_id));
}

export async function deleteComment({ id, card_id }: Comment) {
  await unwrap(api.DELETE("/api/v1/comments/{id}", byId(id)));
  await refresh(keys.card(card_id));
}

export async function setReaction(
  { id, card_id }: Comment,
  emoji: Comment["reactions"][number]["emoji"],
  given: boolean,
) {
  const [path, request] = ["/api/v1/comments/{id}/reactions/{emoji}", { params: { path: { id, emoji } } }] as const;
  await unwrap(given ? api.PUT(path, request) : api.DELETE(path, request));
  await refresh([...keys.card(card_id), "comments"]);
}
