import { Link } from "@tanstack/react-router";
import { deleteBoard, restoreBoard } from "@/api/boards";
import type { BoardSummary } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { Avatar } from "@/ui/display/Avatar";
import { counted } from "@/ui/display/format";
import { ArchivedActions } from "@/ui/documents/ArchivedActions";
import { Row } from "@/ui/layout/Page";
import "./boards.css";

export function BoardRow({ board }: { board: BoardSummary }) {
  const { id, name, role, card_count, member_count } = board;
  return (
    <Row
      mark={<Avatar id={id} name={name} square />}
      name={
        <Link to="/boards/$boardId" params={{ boardId: id }} className="row-link">
          {name}
        </Link>
      }
      detail={`${counted(card_count, "card")} · ${counted(member_count, "member")}`}
    >
      {board.archived_at && role === "owner" ? (
        <ArchivedActions
          noun="board"
          name={name}
          contents="with all its cards and history"
          onRestore={() => restoreBoard(id)}
          onDelete={() => deleteBoard(id)}
        />
      ) : (
        <span className="board-role">{roleNames[role]}</span>
      )}
    </Row>
  );
}
