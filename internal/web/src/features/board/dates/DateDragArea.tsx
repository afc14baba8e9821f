import { DndContext, DragOverlay, type DragStartEvent } from "@dnd-kit/core";
import { type ReactNode, useEffect, useRef } from "react";
import type { Board, Card } from "@/api/types";
import { accessibility, useDragSensors } from "@/features/board/drag/DragArea";
import { followPointer } from "@/features/board/drag/follow-pointer";
import { ChipFace } from "./CardChip";
import { datesOnDrop, dayAt, type Grip, useDateDrag } from "./date-drag";
import { useFocus } from "./focus";
import { reschedule } from "./reschedule";

interface Props {
  board: Board;
  cardOf(id: number): Card | undefined;
  children: ReactNode;
}

export function DateDragArea({ board, cardOf, children }: Props) {
  const sensors = useDragSensors();
  const stopFollowing = useRef(() => {});
  const carried = useDateDrag(({ grip }) => (grip?.part ? undefined : grip?.card));

  function lift({ active, activatorEvent }: DragStartEvent) {
    const grip = active.data.current as Grip;
    const start = activatorEvent instanceof MouseEvent ? activatorEvent : (activatorEvent as TouchEvent).touches[0];
    useFocus.setState({ cardId: grip.card.id });
    useDateDrag.setState({ grip, from: start && dayAt({ x: start.clientX, y: start.clientY }) });
    stopFollowing.current = followPointer((pointer) => {
      const to = dayAt(pointer);
      if (to !== useDateDrag.getState().to) useDateDrag.setState({ to });
    });
  }

  function drop() {
    const drag = useDateDrag.getState();
    release(stopFollowing.current);
    // Someone else may have changed it since it was lifted.
    const card = drag.grip && (cardOf(drag.grip.card.id) ?? drag.grip.card);
    const dates = card && datesOnDrop(card, drag);
    if (card && dates) reschedule(card, dates, board.today);
  }

  useEffect(() => () => release(stopFollowing.current), []);

  return (
    <DndContext
      sensors={sensors}
      autoScroll={false}
      accessibility={accessibility}
      onDragStart={lift}
      onDragEnd={drop}
      onDragCancel={() => release(stopFollowing.current)}
    >
      {children}
      <DragOverlay className="drag-overlay" dropAnimation={null}>
        {carried && (
          <div className="date-chip">
            <ChipFace card={carried} board={board} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}

function release(stopFollowing: () => void) {
  stopFollowing();
  useDateDrag.setState({}, true);
}
