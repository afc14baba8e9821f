import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  MouseSensor,
  TouchSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useEffect, useRef } from "react";
import { laneChange } from "@/api/cache/lanes";
import type { ShownView } from "@/api/cache/pending";
import type { Board } from "@/api/types";
import { CardFace } from "@/features/board/cards/CardFace";
import { moveTo } from "@/features/board/cards/move-cards";
import { moveColumnTo } from "@/features/board/columns/column-actions";
import { sortedByHand } from "@/features/board/keyboard/move-keys";
import { startPicking, withSelection } from "@/features/board/selection/selection";
import { KindIcon } from "@/ui/display/KindIcon";
import { type DragItem, useDrag } from "./drag-state";
import { dropTargetAt } from "./drop-target";
import { followPointer } from "./follow-pointer";

/** A click opens a card and a swipe scrolls, so a drag starts only after some travel, or a long press. */
const mouse = { activationConstraint: { distance: 4 } };
const touch = { activationConstraint: { delay: 220, tolerance: 8 } };

export const useDragSensors = () => useSensors(useSensor(MouseSensor, mouse), useSensor(TouchSensor, touch));

/** dnd-kit would read out its own ids. */
const silent = () => undefined;
export const accessibility = {
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
};

/** dnd-kit turns gestures into a drag and carries the overlay. Where it lands is worked out in drop-target.ts. */
export function DragArea({ view, children }: { view: ShownView; children: ReactNode }) {
  const sensors = useDragSensors();
  const stopFollowing = useRef(() => {});

  function lift(item: DragItem) {
    useDrag.setState({ item, target: null });
    const drag = { sortedByHand: sortedByHand(view), dragged: item.kind === "card" ? withSelection(item.card) : [] };
    stopFollowing.current = followPointer((pointer) => useDrag.setState({ target: dropTargetAt(pointer, item, drag) }));
  }

  function drop({ activatorEvent, delta }: DragEndEvent) {
    const { item, target } = useDrag.getState();
    release(stopFollowing.current);
    const longPress =
      activatorEvent.type === "touchstart" && Math.hypot(delta.x, delta.y) <= touch.activationConstraint.tolerance;
    if (longPress && item?.kind === "card" && (!target || withSelection(item.card).length > 1))
      return startPicking(item.card.id);
    if (!item || !target) return;
    if (item.kind === "column") return moveColumnTo(item.column, target.anchor);
    const group = { ...target, cards: withSelection(item.card), lane: laneChange(item.lane, target.lane) };
    moveTo(view.board, [group], target.lane);
  }

  useEffect(() => () => release(stopFollowing.current), []);

  return (
    <DndContext
      sensors={sensors}
      autoScroll={false}
      accessibility={accessibility}
      onDragStart={({ active }) => lift(active.data.current as DragItem)}
      onDragEnd={drop}
      onDragCancel={() => release(stopFollowing.current)}
    >
      {children}
      <DragOverlay className="drag-overlay" dropAnimation={null}>
        <Lifted board={view.board} />
      </DragOverlay>
    </DndContext>
  );
}

function release(stopFollowing: () => void) {
  stopFollowing();
  useDrag.setState({ item: null, target: null });
}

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
