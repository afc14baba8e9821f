import type { Body, Card } from "@/api/types";
import type { ShownView } from "./pending";
import { type List, orderOf } from "./view";

/** A view's cards as one list, from its start and with no gaps. */
export interface FlatList {
  readonly cards: readonly Card[];
  /** That of the column whose next page continues the list. */
  readonly more: List["more"];
}

/** A change to some of a card's short fields. Custom fields that it leaves out stay, and null clears one. */
export type CardEdit = Pick<Body<"/api/v1/cards/{id}", "patch">, "priority" | "start_date" | "due_date" | "fields">;

export interface PendingEdit {
  readonly cardIds: ReadonlySet<number>;
  readonly edit: CardEdit;
}

/**
 * Merges a view's columns, with our pending edits laid over them. By hand, one column follows another.
 * The list ends at the earliest of the columns' cursors, since a card that is not loaded could come next.
 */
export function flatten(
  { spec, board, lists }: Pick<ShownView, "spec" | "board" | "lists">,
  edits: readonly PendingEdit[] = [],
): FlatList {
  const rank = new Map([...lists.keys()].map((columnId, index) => [columnId, index]));
  const rankOf = (card: Card) => ((spec.sort ?? "manual") === "manual" ? (rank.get(card.column_id) ?? 0) : 0);
  const inColumn = orderOf({ spec, board });
  const order = (a: Card, b: Card) => rankOf(a) - rankOf(b) || inColumn(a, b);

  const [end] = [...lists.values()].flatMap(({ more }) => more ?? []).sort((a, b) => order(a.after, b.after));
  const loaded = [...lists.values()].flatMap(({ cards }) => cards.map((card) => edits.reduce(withEdit, card)));
  return {
    cards: loaded.filter((card) => !end || order(card, end.after) <= 0).sort(order),
    more: end ?? null,
  };
}

export function withEdit(card: Card, { cardIds, edit }: PendingEdit): Card {
  if (!cardIds.has(card.id)) return card;
  const fields = Object.entries({ ...card.fields, ...edit.fields }).filter(([, value]) => value !== null);
  // Whether the new date is late is the server's to say.
  const overdue = card.overdue && (edit.due_date === undefined || edit.due_date === card.due_date);
  return { ...card, ...edit, overdue, fields: Object.fromEntries(fields) };
}
