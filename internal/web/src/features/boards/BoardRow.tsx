import { Link } from "@tanstack/react-router";
import { deleteBoard, restoreBoard } from "@/api/boards";
import type { BoardSummary } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { counted } from "@/ui/display/format";
import { ArchivedActions } from "@/ui/documents/ArchivedActions";
import { Row } from "@/ui/layout/Page";
import { StarButton } from "./StarButton";
import "./boards.css";

export function BoardRow({ board }: { board: BoardSummary }) {
  const { id, name, role, card_count, member_count } = board;
  const facts = [
    counted(card_count, "card"),
    counted(member_count, "member"),
    board.join_role && "Open",
    board.description,
  ];
  return (
    <Row
      mark={<BoardAvatar board={board} />}
      name={
        <Link to="/boards/$boardId" params={{ boardId: id }} className="row-link">
          {name}
        </Link>
      }
      detail={facts.filter(Boolean).join(" · ")}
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
        <span className="board-role wide-only">{roleNames[role]}</span>
      )}
      {!board.archived_at && <StarButton board={board} label={`Star ${name}`} />}
    </Row>
  );
}
