import type { Board, Card } from "@/api/types";
import { DragSurface } from "@/features/board/drag/DragSurface";
import type { Point } from "@/features/board/drag/watch-press";
import { ChipFace } from "./CardChip";
import { dateDrag, datesOnDrop, dayAt, type Grip, useDateDrag } from "./date-drag";
import { useFocus } from "./focus";
import { reschedule } from "./reschedule";

/** Lets the chips and bars on the page be dragged to other days. */
export function DateDrag({ board, cardOf }: { board: Board; cardOf(id: number): Card | undefined }) {
  const carried = useDateDrag(({ grip }) => (grip?.part ? undefined : grip?.card));

  function drop() {
    const drag = useDateDrag.getState();
    release();
    // Someone else may have changed it since it was lifted.
    const card = drag.grip && (cardOf(drag.grip.card.id) ?? drag.grip.card);
    const dates = card && datesOnDrop(card, drag);
    if (card && dates) reschedule(card, dates, board.today);
  }

  return (
    <DragSurface kind={dateDrag} onLift={lift} onCarry={carry} onDrop={drop} onEnd={release}>
      {carried && (
        <div className="date-chip">
          <ChipFace card={carried} board={board} />
        </div>
      )}
    </DragSurface>
  );
}

function lift(grip: Grip, start: Point) {
  useFocus.setState({ cardId: grip.card.id });
  useDateDrag.setState({ grip, from: dayAt(start) });
}

function carry(pointer: Point) {
  const to = dayAt(pointer);
  if (to !== useDateDrag.getState().to) useDateDrag.setState({ to });
}

const release = () => useDateDrag.setState({}, true);
