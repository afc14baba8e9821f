import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { boardListQuery, canEdit } from "@/api/boards";
import { editCard } from "@/api/cards";
import { api } from "@/api/client";
import { useRefreshOn } from "@/api/live/digests";
import { cacheReply } from "@/api/live/replies";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import { reversibleMove } from "@/api/reversible";
import type { Card, CardDetail, LocatedCard } from "@/api/types";
import { attemptUndoable } from "@/ui/overlays/undo";

const childPath = "/api/v1/cards/{id}/children/{child_id}";
const treesOf = (boardId: number) => [...keys.cardsOf(boardId), "children"];

/** A card's children, as shown in a dialog on the board `shownOn`. */
export function useChildren(id: number, shownOn: number) {
  const queryKey = [...treesOf(shownOn), id];
  // Overdue descendants are counted too, and they may be on any board.
  useRefreshOn(queryKey, ({ hasBoard }) => hasBoard((boardId) => boardId !== shownOn));
  return useInfiniteQuery({
    ...byCursor,
    queryKey,
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/cards/{id}/children", { params: { path: { id }, query: { cursor } }, signal })),
  });
}

export async function attachChild(parent: Card, child: Card) {
  await editCard(child.id, { parent_id: parent.id });
  await refreshFamily(parent);
}

/** Detaches from the child's end, as a move to the lane with no parent does, which can be undone with its share. */
export function detachWithUndo(card: Card, parent: Card) {
  const lane = { kind: "parent", from: parent.id, to: null } as const;
  const shown = (write: Promise<unknown>) => write.then(() => refreshFamily(parent));
  function start() {
    const { done, reverse } = reversibleMove(card.board_id, [{ card, columnId: card.column_id, anchor: {}, lane }]);
    return { shownAtOnce: false, done: shown(done), reverse: () => shown(reverse()) };
  }
  attemptUndoable({ cards: [card], verb: "detached", undoLabel: "Attach again", start });
}

const refreshFamily = ({ id, board_id }: Card) => Promise.all([refresh(keys.card(id)), refresh(treesOf(board_id))]);

export async function detachChild({ id }: Card, child_id: number) {
  await show(await unwrap(api.DELETE(childPath, { params: { path: { id, child_id } } })));
}

export async function setShare({ id }: Card, child_id: number, share: number | null) {
  await show(await unwrap(api.PATCH(childPath, { params: { path: { id, child_id } }, body: { share } })));
}

function show(parent: CardDetail) {
  cacheReply(parent);
  return refresh(treesOf(parent.board_id));
}

/** Tells which cards the reader may link with this one. The server still decides on cycles and depth. */
export function useLinkable(card: Card): (other: LocatedCard) => boolean {
  const boards = useQuery({ ...boardListQuery, refetchOnMount: false }).data;
  return ({ id, board_id, archived_at }) =>
    id !== card.id && !archived_at && !boards?.some((board) => board.id === board_id && !canEdit(board));
}
