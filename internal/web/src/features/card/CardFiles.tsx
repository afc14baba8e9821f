import type { ReactNode } from "react";
import { canComment, canEdit, canManage } from "@/api/boards";
import { useFiles } from "@/api/files/use-files";
import { useUser } from "@/api/session";
import { FileArea } from "@/ui/files/FileArea";
import { FileSection } from "@/ui/files/FileSection";
import type { AttachedFile } from "@/ui/files/files";
import type { FieldProps } from "./use-field";

export function CardFileArea({ board, card, children }: Omit<FieldProps, "editable"> & { children: ReactNode }) {
  const files = useFiles({ kind: "card", id: card.id, boardId: card.board_id, name: card.key });
  return (
    <FileArea files={files} editable={canEdit(board) && !card.archived_at}>
      {children}
    </FileArea>
  );
}

export function CardFiles({ board, card, editable }: FieldProps) {
  const myId = useUser().id;

  /** A comment's file is for its author and the board's owners to change. */
  function rightsTo({ comment_id, created_by }: AttachedFile) {
    if (comment_id === null) return { change: editable, cover: editable };
    const isMine = created_by === myId && canComment(board) && !card.archived_at;
    return { change: isMine || (editable && canManage(board)), cover: editable };
  }

  return <FileSection editable={editable} rightsTo={rightsTo} />;
}
