import { useQuery } from "@tanstack/react-query";
import { useNavigate, useRouter } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import { cardByKeyQuery, rememberedId, rememberKey } from "@/api/card-keys";
import { cardQuery } from "@/api/cards";

/**
 * Finds the card that the address names, by its id or by any key that it has had, and then puts its present key there.
 * An old link follows its card to another board. A card that leaves while it is open does not take the page along.
 */
export function useNamedCard(boardId: number, name: string | number | undefined) {
  const navigate = useNavigate();
  const { history } = useRouter();
  const known = typeof name === "string" ? rememberedId(name) : name;
  const lookUp = useQuery({ ...cardByKeyQuery(String(name)), enabled: name !== undefined && known === undefined });
  const id = known ?? lookUp.data?.id;
  const read = useQuery({ ...cardQuery(id ?? 0), enabled: id !== undefined });
  const card = read.isFetching || read.error ? undefined : read.data;
  const seenHere = useRef<number>(undefined);

  useEffect(() => {
    // The person may have gone on since this was drawn.
    if (!card || new URLSearchParams(history.location.search).get("card") !== String(name)) return;
    const key = rememberKey(card);
    if (card.board_id === boardId) {
      seenHere.current = card.id;
      if (key !== name) void navigate({ to: ".", search: (rest) => ({ ...rest, card: key }), replace: true });
    } else if (seenHere.current !== card.id) {
      void navigate({
        to: "/boards/$boardId",
        params: { boardId: card.board_id },
        search: { card: key },
        replace: true,
      });
    }
  }, [card, name, boardId, navigate, history]);

  return { id, lookUp };
}
