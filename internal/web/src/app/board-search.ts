import { orders } from "@/api/cache/order";
import type { Sort, ViewSpec } from "@/api/types";

/** What a board's URL holds: its filters and sort, and the open card. */
export type BoardSearch = ViewSpec & { card?: number };

export function parseBoardSearch({ card, sort, q }: Record<string, unknown>): BoardSearch {
  return {
    card: Number.isSafeInteger(Number(card)) ? Number(card) : undefined,
    sort: Object.hasOwn(orders, String(sort)) ? (sort as Sort) : undefined,
    q: q ? String(q) : undefined,
  };
}

/** Names each field, since the router passes on parameters that it was not told about. */
export const viewSpecOf = ({ sort, q }: BoardSearch): ViewSpec => ({ sort, q });
