import { Suspense } from "react";
import type { Board } from "@/api/types";
import type { BoardDialogName } from "@/features/board/BoardHeader";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";

const dialogs = {
  duplicate: onDemand(async () => (await import("@/features/boards/DuplicateBoard")).DuplicateBoard, NotFetchedDialog),
  fields: onDemand(async () => (await import("@/features/card/fields/FieldsDialog")).FieldsDialog, NotFetchedDialog),
  github: onDemand(async () => (await import("@/features/github/GitHubDialog")).GitHubDialog, NotFetchedDialog),
  newerExport: onDemand(async () => (await import("./NewerExportDialog")).NewerExportDialog, NotFetchedDialog),
  publicLink: onDemand(
    async () => (await import("@/features/board/public/PublicLinkDialog")).PublicLinkDialog,
    NotFetchedDialog,
  ),
  settings: onDemand(
    async () => (await import("@/features/board-settings/BoardSettings")).BoardSettings,
    NotFetchedDialog,
  ),
  trelloFiles: onDemand(async () => (await import("@/features/import/TrelloFiles")).TrelloFiles, NotFetchedDialog),
  webhooks: onDemand(async () => (await import("@/features/webhooks/WebhooksPanel")).WebhooksPanel, NotFetchedDialog),
};

/** These close when the person stops being an owner. */
const forOwners: BoardDialogName[] = ["github", "newerExport", "publicLink", "webhooks"];

export function BoardDialog({ name, board, onClose }: { name: BoardDialogName; board: Board; onClose(): void }) {
  const Dialog = dialogs[name];
  if (board.role !== "owner" && forOwners.includes(name)) return null;
  return (
    <Suspense>
      <Dialog board={board} onClose={onClose} />
    </Suspense>
  );
}
