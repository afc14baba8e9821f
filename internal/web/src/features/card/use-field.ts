import { useState } from "react";
import { enqueueWrite } from "@/api/live/queue";
import type { Board, Card, CardDetail } from "@/api/types";
import { attempt } from "@/ui/overlays/toasts";

/** A control that takes a plain `Card` also works in a listing, such as the table. */
export interface FieldProps<Shown extends Card = CardDetail> {
  board: Board;
  card: Shown;
  editable: boolean;
}

/**
 * One of a card's short fields, with our unanswered changes laid over the server's value. They are sent in order,
 * and a refusal takes back only its own.
 */
export function useField<Name extends keyof Card>(card: Card, name: Name, failure: string) {
  type Change = (value: Card[Name]) => Card[Name];
  const [pending, setPending] = useState<readonly Change[]>([]);

  function change(apply: Change, send: () => Promise<unknown>) {
    attempt(failure, () => {
      setPending((changes) => [...changes, apply]);
      return enqueueWrite(card.board_id, send).finally(() =>
        setPending((changes) => changes.filter((other) => other !== apply)),
      );
    });
  }
  return [pending.reduce((value, apply) => apply(value), card[name]), change] as const;
}
