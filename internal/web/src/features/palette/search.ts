import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { components } from "@/api/schema.gen";
import type { LocatedCard } from "@/api/types";
import { placeOf } from "@/api/vocabulary";

type Page = components["schemas"]["SearchPage"];
export type Hit = Page["hits"][number] & { card?: LocatedCard };

export const longestSearch = 200;
const everyKind: Hit["kind"][] = ["card", "comment", "note", "file"];

export const searchQuery = (q: string, kind?: Hit["kind"]) =>
  infiniteQueryOptions({
    ...byCursor,
    queryKey: [...keys.mine, "search", q, kind],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/search", { params: { query: { q, in: kind ? [kind] : everyKind, cursor } }, signal })),
    enabled: q !== "",
    placeholderData: keepPreviousData,
  });

export const keyOf = ({ kind, id }: Hit) => `${kind}-${id}`;

export function hitsOf(pages: readonly Page[]): Hit[] {
  const hits = pages.flatMap(({ hits, cards }) =>
    hits.map((hit) => ({ ...hit, card: cards.find(({ id }) => hit.kind === "card" && id === hit.id) })),
  );
  // What is edited between two pages can be on both.
  return [...new Map(hits.map((hit) => [keyOf(hit), hit])).values()];
}

export function whereIs({ kind, card, card_key, board_name, archived }: Hit): string {
  const what = {
    card: card_key,
    note: "Note",
    comment: `Comment on ${card_key}`,
    file: `File on ${card_key ?? "a note"}`,
  };
  return [what[kind], board_name, card ? placeOf(card) : archived && "Archived"].filter(Boolean).join(" · ");
}

/** A card opens over the filters of the board that is on screen. */
export function linkTo(hit: Hit, openBoardId?: number) {
  const { kind, board_id: boardId, note_id: noteId, card_key: card } = hit;
  const at = kind === "comment" || kind === "file" ? keyOf(hit) : undefined;
  if (noteId) return { to: "/boards/$boardId/notes/$noteId", params: { boardId, noteId }, search: { at } } as const;
  const search = (filters: object) => ({ ...(boardId === openBoardId && filters), card, at, file: undefined });
  return { to: "/boards/$boardId", params: { boardId }, search } as const;
}
