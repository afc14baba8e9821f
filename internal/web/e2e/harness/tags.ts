import { unwrap } from "@/api/problem";
import type { Body } from "@/api/types";
import { type Account, byId, type TestBoard } from "./account";

type Tags = Omit<Body<"/api/v1/boards/{id}/batch/tag", "post">, "card_ids">;

export function tag({ api }: Account, board: TestBoard, titles: string[], tags: Tags) {
  const body = { card_ids: titles.map((title) => board.cardId(title)), ...tags };
  return unwrap(api.POST("/api/v1/boards/{id}/batch/tag", { ...byId(board.id), body }));
}

/** Creates a label on these cards, and returns its id. */
export async function label(who: Account, board: TestBoard, name: string, titles: string[]): Promise<number> {
  const { id } = await unwrap(who.api.POST("/api/v1/boards/{id}/labels", { ...byId(board.id), body: { name } }));
  if (titles.length > 0) await tag(who, board, titles, { add_label_ids: [id] });
  return id;
}

export const numbered = (count: number, word = "Card") =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}`);
