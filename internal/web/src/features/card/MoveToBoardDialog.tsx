import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { SquareKanban } from "lucide-react";
import { useState } from "react";
import { boardListQuery, boardQuery, canEdit } from "@/api/boards";
import { moveCard } from "@/api/live/moves";
import type { BoardSummary, Card } from "@/api/types";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { KindIcon } from "@/ui/display/KindIcon";
import { Row } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { toast } from "@/ui/overlays/toasts";

interface Props {
  card: Card;
  onMoved(): void;
  onClose(): void;
}

export function MoveToBoardDialog(props: Props) {
  return (
    <Dialog title="Move to another board" onClose={props.onClose}>
      <Loaded query={useQuery(boardListQuery)}>
        {(boards) => {
          const others = boards.filter((board) => board.id !== props.card.board_id && canEdit(board));
          return others[0] ? (
            <Destination {...props} boards={others} firstId={others[0].id} />
          ) : (
            <EmptyState icon={SquareKanban} title="There is nowhere to move it">
              You need to be an editor or an owner of a second board.
            </EmptyState>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function Destination({ card, boards, firstId, onMoved, onClose }: Props & { boards: BoardSummary[]; firstId: number }) {
  const navigate = useNavigate();
  const [boardId, setBoardId] = useState(firstId);
  const [columnId, setColumnId] = useState<number>();
  const { data: board, error } = useQuery(boardQuery(boardId));
  const column = board?.columns.find(({ id }) => id === columnId) ?? board?.columns[0];

  async function move() {
    if (!board || !column) throw error ?? new Error("Choose a board that has a column.");
    const moved = await moveCard({ card, columnId: column.id, anchor: {} });
    onMoved();
    const run = () => navigate({ to: "/boards/$boardId", params: { boardId }, search: { card: card.id } });
    toast({ title: `Moved to ${board.name}, as #${moved.number}`, action: { label: "Open", run } });
  }

  return (
    <Form submitLabel="Move card" onSubmit={move} onCancel={onClose}>
      <ul className="rows">
        <Row name="Board">
          <Select
            label="Board"
            options={boards.map(({ id, name }) => ({ value: id, name }))}
            value={boardId}
            onChange={setBoardId}
          />
        </Row>
        <Row name="Column">
          {board && column && (
            <Select
              label="Column"
              options={board.columns.map(({ id, name, kind }) => ({ value: id, name, mark: <KindIcon kind={kind} /> }))}
              value={column.id}
              onChange={setColumnId}
            />
          )}
        </Row>
      </ul>
      <p className="faint">The card gets a new number, and loses labels and assignees that do not belong there.</p>
    </Form>
  );
}
