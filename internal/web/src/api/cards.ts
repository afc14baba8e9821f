import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "./client";
import { inTurn } from "./live/queue";
import { takeReply } from "./live/replies";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body, Card, Column } from "./types";

export const cardQuery = (id: number) =>
  queryOptions({
    queryKey: keys.card(id),
    queryFn: () => unwrap(api.GET("/api/v1/cards/{id}", byId(id))),
  });

type NewCard = Body<"/api/v1/columns/{id}/cards", "post">;

export const createCard = (column: Column, body: NewCard) => inTurn(column.board_id, () => postCard(column, body));

/** createCard, for a caller whose turn it already is. */
export const postCard = async ({ id }: Column, body: NewCard) =>
  takeReply(await unwrap(api.POST("/api/v1/columns/{id}/cards", { ...byId(id), body })), { arrived: true });

export const editCard = async (id: number, body: Body<"/api/v1/cards/{id}", "patch">, key?: string) =>
  takeReply(await unwrap(api.PATCH("/api/v1/cards/{id}", { ...byId(id), body, headers: { "Idempotency-Key": key } })));

export const restoreCard = ({ id, board_id }: Card) =>
  inTurn(board_id, async () =>
    takeReply(await unwrap(api.POST("/api/v1/cards/{id}/restore", byId(id))), { arrived: true }),
  );

export async function deleteCard({ id, board_id }: Card): Promise<void> {
  await unwrap(api.DELETE("/api/v1/cards/{id}", byId(id)));
  await refresh(keys.cardsOf(board_id));
}
