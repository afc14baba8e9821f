import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "./client";
import { enqueueWrite } from "./live/queue";
import { cacheReply } from "./live/replies";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body, Card, Column } from "./types";

export const cardQuery = (id: number) =>
  queryOptions({
    queryKey: keys.card(id),
    queryFn: () => unwrap(api.GET("/api/v1/cards/{id}", byId(id))),
  });

export type NewCard = Body<"/api/v1/columns/{id}/cards", "post">;

export const createCard = (column: Column, body: NewCard) =>
  enqueueWrite(column.board_id, () => postCard(column, body));

/** createCard, for a caller that is already running in the board's write queue. */
export const postCard = async ({ id }: Column, body: NewCard) =>
  cacheReply(await unwrap(api.POST("/api/v1/columns/{id}/cards", { ...byId(id), body })), { arrived: true });

export const editCard = async (id: number, body: Body<"/api/v1/cards/{id}", "patch">, key?: string) =>
  cacheReply(await unwrap(api.PATCH("/api/v1/cards/{id}", { ...byId(id), body, headers: { "Idempotency-Key": key } })));

export const restoreCard = ({ id, board_id }: Card) =>
  enqueueWrite(board_id, async () =>
    cacheReply(await unwrap(api.POST("/api/v1/cards/{id}/restore", byId(id))), { arrived: true }),
  );

export async function deleteCard({ id, board_id }: Card): Promise<void> {
  await unwrap(api.DELETE("/api/v1/cards/{id}", byId(id)));
  await refresh(keys.cardsOf(board_id));
}
