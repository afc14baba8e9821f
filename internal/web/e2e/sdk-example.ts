import createClient from "openapi-fetch";
import type { paths } from "@/api/schema.gen";

/** Moves a board's late cards to the end of its first column, and returns their titles. */
export async function sendBackLateCards(baseUrl: string, token: string, id: number): Promise<string[]> {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

  const view = await api.GET("/api/v1/boards/{id}/view", { params: { path: { id }, query: { due: "overdue" } } });
  if (view.error) throw new Error(view.error.detail);
  const [first, ...rest] = view.data.columns;
  const late = rest.flatMap((column) => column.cards);
  if (!first || late.length === 0) return [];

  const moves = late.map((card) => ({ card_id: card.id, column_id: first.id }));
  const moved = await api.POST("/api/v1/boards/{id}/batch/move", { params: { path: { id } }, body: { moves } });
  if (moved.error) throw new Error(moved.error.detail);
  return late.map((card) => card.title);
}
