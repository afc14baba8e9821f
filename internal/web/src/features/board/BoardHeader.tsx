import {
  Archive,
  Copy,
  Ellipsis,
  FileUp,
  GitBranch,
  Globe,
  Pencil,
  Settings,
  Settings2,
  Webhook,
  Zap,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { archiveBoard, canEdit, canManage, editBoard, restoreBoard } from "@/api/boards";
import { useDraft } from "@/api/drafts";
import { useUser } from "@/api/session";
import type { Board } from "@/api/types";
import { Button, IconButton } from "@/ui/controls/Button";
import { NameInput } from "@/ui/controls/NameInput";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { PageHeader } from "@/ui/layout/Page";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";

export type BoardDialogName =
  "duplicate" | "fields" | "github" | "newerExport" | "publicLink" | "settings" | "trelloFiles" | "webhooks";

interface Props {
  board: Board;
  star: ReactNode;
  tabs: ReactNode;
  onOpen(dialog: BoardDialogName): void;
  onOpenAutomation(): void;
  children: ReactNode;
}

export function BoardHeader({ board, star, tabs, onOpen, onOpenAutomation, children }: Props) {
  const { is_guest } = useUser();
  const [renaming, setRenaming] = useState(false);
  const draft = useDraft<string>(`board.${board.id}.name`);
  const archive = () => attempt("The board was not archived", () => archiveBoard(board.id));
  const restore = () => attempt("The board was not restored", () => restoreBoard(board.id));

  const heading = (
    <div className="board-heading">
      <BoardAvatar board={board} />
      {renaming ? (
        <NameInput
          label="Board name"
          name={board.name}
          draft={draft}
          onSave={(name) => editBoard(board.id, { name })}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <h1 className="truncate" title={board.description}>
          {board.name}
        </h1>
      )}
      {star}
      {board.role === "viewer" && <span className="board-badge">View only</span>}
      {board.role === "commenter" && <span className="board-badge">Comment only</span>}
      {board.has_public_link && (
        <PublicBadge onPress={board.role === "owner" ? () => onOpen("publicLink") : undefined} />
      )}
      {canEdit(board) && (
        <Menu trigger={<IconButton icon={Ellipsis} label="Board menu" />} placement="bottom start">
          {canManage(board) && (
            <>
              <MenuItem icon={Pencil} onAction={() => setRenaming(true)}>
                Rename board
              </MenuItem>
              <MenuItem icon={Settings} onAction={() => onOpen("settings")}>
                Settings
              </MenuItem>
            </>
          )}
          <MenuItem icon={Settings2} onAction={() => onOpen("fields")}>
            Fields
          </MenuItem>
          <MenuItem icon={Zap} onAction={onOpenAutomation}>
            Automation
          </MenuItem>
          {!is_guest && (
            <MenuItem icon={Copy} onAction={() => onOpen("duplicate")}>
              Duplicate board
            </MenuItem>
          )}
          {canManage(board) && (
            <>
              <MenuItem icon={Globe} onAction={() => onOpen("publicLink")}>
                Public link
              </MenuItem>
              <MenuItem icon={GitBranch} onAction={() => onOpen("github")}>
                GitHub, Gitea or Forgejo
              </MenuItem>
              <MenuItem icon={Webhook} onAction={() => onOpen("webhooks")}>
                Webhooks
              </MenuItem>
              <MenuItem icon={FileUp} onAction={() => onOpen("newerExport")}>
                Import a newer export
              </MenuItem>
              <MenuItem icon={Archive} onAction={archive}>
                Archive board
              </MenuItem>
            </>
          )}
        </Menu>
      )}
    </div>
  );

  return (
    <>
      <PageHeader title={board.name} heading={heading} tabs={tabs}>
        {children}
      </PageHeader>
      {board.archived_at && (
        <div className="banner">
          This board is archived, so nothing on it can change.
          {board.role === "owner" && <Button onPress={restore}>Restore board</Button>}
        </div>
      )}
      {board.sync_problem && !board.archived_at && (
        <div className="banner" role="status">
          Syncing with the repository has stopped. {board.sync_problem}
          {board.role === "owner" && <Button onPress={() => onOpen("github")}>Open settings</Button>}
        </div>
      )}
    </>
  );
}

/** Tells every member that what they write on cards can be read outside. */
function PublicBadge({ onPress }: { onPress?(): void }) {
  const badge = { className: "board-badge", title: "Anyone with its public link can read this board’s cards" };
  return onPress ? (
    <button {...badge} type="button" onClick={onPress}>
      Public
    </button>
  ) : (
    <span {...badge}>Public</span>
  );
}
