import { Archive, ArrowRightLeft, Copy, LayoutTemplate } from "lucide-react";
import { useState } from "react";
import { canManage } from "@/api/boards";
import { deleteCard, restoreCard } from "@/api/cards";
import { reversibleArchive } from "@/api/reversible";
import type { Board, CardDetail } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { ArchivedActions } from "@/ui/documents/ArchivedActions";
import { attemptUndoable } from "@/ui/overlays/undo";
import { DuplicateCard } from "./DuplicateCard";
import { MoveToBoardDialog } from "./MoveToBoardDialog";
import { saveAsTemplate } from "./save-as-template";

export function CardActions({ board, card, onGone }: { board: Board; card: CardDetail; onGone(): void }) {
  const [moving, setMoving] = useState(false);
  const [duplicating, setDuplicating] = useState(false);

  function archive() {
    attemptUndoable({ cards: [card], verb: "archived", start: () => reversibleArchive(board.id, [card]) });
    onGone();
  }

  return (
    <div className="card-actions">
      {card.archived_at ? (
        <ArchivedActions
          noun="card"
          name={card.title}
          contents="with its history"
          onRestore={() => restoreCard(card)}
          onDelete={canManage(board) ? () => deleteCard(card).then(onGone) : undefined}
        />
      ) : (
        <>
          <Button variant="ghost" icon={Copy} onPress={() => setDuplicating(true)}>
            Duplicate card
          </Button>
          <Button variant="ghost" icon={LayoutTemplate} onClick={({ detail }) => detail < 2 && saveAsTemplate(card)}>
            Save as template
          </Button>
          <Button variant="ghost" icon={ArrowRightLeft} onPress={() => setMoving(true)}>
            Move to another board
          </Button>
          <Button variant="ghost" icon={Archive} onPress={archive}>
            Archive card
          </Button>
        </>
      )}
      {duplicating && <DuplicateCard card={card} onClose={() => setDuplicating(false)} />}
      {moving && <MoveToBoardDialog card={card} onMoved={onGone} onClose={() => setMoving(false)} />}
    </div>
  );
}
