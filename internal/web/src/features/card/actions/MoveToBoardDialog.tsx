import { queryOptions, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { SquareKanban } from "lucide-react";
import { useState } from "react";
import { boardListQuery, boardQuery, canEdit } from "@/api/boards";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, queryClient } from "@/api/query-client";
import { reversibleTransfer } from "@/api/reversible";
import type { BoardSummary, Card } from "@/api/types";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { KindIcon } from "@/ui/display/KindIcon";
import { Notice } from "@/ui/display/Notice";
import { Row } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { offerUndo } from "@/ui/overlays/undo";
import "./move-to-board.css";

interface Props {
  card: Card;
  onMoved(): void;
  onClose(): void;
}

const lossNames = {
  field: (name: string) => `the field “${name}”`,
  label: (name: string) => `the label “${name}”`,
  assignee: (name: string) => `the assignee ${name}, who is not a member there`,
  note: (name: string) => `its link to the note “${name}”`,
  issue: (name: string) => `its link to the issue ${name}`,
};

const lossesQuery = (id: number, board_id: number) =>
  queryOptions({
    queryKey: [...keys.card(id), "move-preview", board_id],
    async queryFn() {
      const params = { path: { id }, query: { board_id } };
      const { losses } = await unwrap(api.GET("/api/v1/cards/{id}/move-preview", { params }));
      return losses.map(({ kind, name }) => lossNames[kind](name));
    },
  });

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
  const { data: losses } = useQuery(lossesQuery(card.id, boardId));

  async function move() {
    if (!board || !column) throw error ?? new Error("Choose a board that has a column.");
    // What is on screen may be late, or older than a change to the other board.
    const latest = await queryClient.fetchQuery(lossesQuery(card.id, boardId));
    if (latest.some((loss) => !losses?.includes(loss))) {
      throw new Error("The card has not moved. See what it would lose, then move it again.");
    }
    const { moved, ...step } = await reversibleTransfer(card, column.id);
    onMoved();
    const run = () => navigate({ to: "/boards/$boardId", params: { boardId }, search: { card: moved.key } });
    const title = `Moved to ${board.name}, as ${moved.key}`;
    await offerUndo({ ...step, title, undone: `${card.key} moved back`, otherAction: { label: "Open", run } });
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
      {losses && losses.length > 0 && (
        <Notice tone="warning">
          The card will lose:
          <ul className="move-losses">
            {[...losses.entries()].map(([place, loss]) => (
              <li key={place}>{loss}</li>
            ))}
          </ul>
        </Notice>
      )}
      <p className="faint">The card gets a new number{losses?.length === 0 && ", and loses nothing"}.</p>
    </Form>
  );
}
