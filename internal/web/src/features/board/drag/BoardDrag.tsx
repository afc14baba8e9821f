import { replaceEqualDeep } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { laneChange } from "@/api/cache/lanes";
import type { ShownView } from "@/api/cache/pending";
import type { Board, Card } from "@/api/types";
import { CardFace } from "@/features/board/cards/CardFace";
import { useDrawnLists } from "@/features/board/cards/drawn-lists";
import { moveTo } from "@/features/board/cards/move-cards";
import { moveColumnTo } from "@/features/board/columns/column-actions";
import { sortedByHand } from "@/features/board/keyboard/move-keys";
import { drawnCards, startPicking, withSelection } from "@/features/board/selection/selection";
import { KindIcon } from "@/ui/display/KindIcon";
import { DragSurface } from "./DragSurface";
import { boardDrag, type DragItem, useDrag } from "./drag-state";
import { dropTargetAt } from "./drop-target";
import type { Point } from "./watch-press";

/** Lets the cards and columns on the page be dragged. Where they land is worked out in drop-target.ts. */
export function BoardDrag({ view }: { view: ShownView }) {
  const dragged = useRef<readonly Card[]>([]);
  useEffect(
    () =>
      useDrawnLists.subscribe(() => {
        dragged.current = cardsOf(useDrag.getState().item);
      }),
    [],
  );

  function lift(item: DragItem) {
    dragged.current = cardsOf(item);
    useDrag.setState({ item });
  }

  function carry(pointer: Point) {
    const { item } = useDrag.getState();
    if (!item) return;
    const target = dropTargetAt(pointer, item, { sortedByHand: sortedByHand(view), dragged: dragged.current });
    useDrag.setState((state) => replaceEqualDeep(state, { item, target }));
  }

  function drop(inPlace: boolean) {
    const { item, target } = useDrag.getState();
    release();
    if (inPlace && item?.kind === "card" && (!target || withSelection(item.card).length > 1))
      return startPicking(item.card.id);
    if (!item || !target) return;
    if (item.kind === "column") return moveColumnTo(item.column, target.anchor);
    const group = { ...target, cards: cardsOf(item), lane: laneChange(item.lane, target.lane) };
    moveTo(view.board, [group], target.lane);
  }

  return (
    <DragSurface kind={boardDrag} onLift={lift} onCarry={carry} onDrop={drop} onEnd={release}>
      <Lifted board={view.board} />
    </DragSurface>
  );
}

/** The cards that go with `item`, as they are now. Someone else may have moved them since they were lifted. */
function cardsOf(item: DragItem | null): Card[] {
  if (item?.kind !== "card") return [];
  const [card = item.card] = drawnCards(new Set([item.card.id]));
  return withSelection(card);
}

const release = () => useDrag.setState({ item: null, target: null });

function Lifted({ board }: { board: Board }) {
  const item = useDrag((drag) => drag.item);
  if (!item) return null;
  return item.kind === "card" ? (
    <div className="card">
      <CardFace card={item.card} board={board} />
    </div>
  ) : (
    <div className="card column-name">
      <KindIcon kind={item.column.kind} />
      <span className="truncate">{item.column.name}</span>
    </div>
  );
}
