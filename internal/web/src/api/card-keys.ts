import { queryOptions } from "@tanstack/react-query";
import { baseUrl } from "./base";
import { api } from "./client";
import { loadedViews } from "./live/views";
import { unwrap } from "./problem";
import type { Card } from "./types";

type Named = Pick<Card, "id" | "key">;

export const cardAddress = ({ board_id, key }: Card) => `${baseUrl}/boards/${board_id}?card=${key}`;

/**
 * A key never comes to mean another card, so this tab need not ask again. It outlasts a reload, since drafts go by id,
 * and must be found even once the card is out of reach.
 */
export function rememberKey({ id, key }: Named): string {
  sessionStorage.setItem(`laneway.key.${key}`, String(id));
  return key;
}

export const rememberedId = (key: string) => Number(sessionStorage.getItem(`laneway.key.${key}`)) || undefined;

/** What stands for a card in the address: its key or, until the card has been read, its id. */
export function nameInAddress(boardId: number, id: number): string | number {
  const card = loadedViews(boardId)
    .map((view) => view.cardEntries.get(id)?.card)
    .find(Boolean);
  return card ? rememberKey(card) : id;
}

export const cardByKeyQuery = (key: string) =>
  queryOptions({
    queryKey: ["key", key],
    queryFn: () => unwrap(api.GET("/api/v1/keys/{key}", { params: { path: { key } } })),
    gcTime: 0,
  });
