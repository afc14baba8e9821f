import { type BulkArchive, followBulkArchive, startBulkArchive, undoBulkArchive } from "@/api/bulk-archives";
import type { Column, Filters } from "@/api/types";
import { counted, formatCount } from "@/ui/display/format";
import { attempt, dismissToast, reviseToast, type Toast, toast } from "@/ui/overlays/toasts";
import { offerUndo } from "@/ui/overlays/undo";

/** Resolves once the server has begun. Toasts tell the rest. */
export async function archiveAll(column: Column, filter: Filters) {
  const started = await startBulkArchive(column, filter);
  const undo = () => restoreAll(column, started);
  const stop = () =>
    attempt("Nothing was undone", async () => {
      await undo();
      toast({ title: `The cards of ${column.name} are restored` });
    });

  attempt("The archiving could not be followed", async () => {
    const ended = await showProgress(started, "archiving", {
      title: `Archiving the cards of ${column.name}`,
      action: { label: "Undo", run: stop },
    });
    if (ended.state !== "archived") return;
    if (ended.refusal) toast({ tone: "danger", title: "Not all cards were archived", detail: ended.refusal });
    await offerUndo({
      title: `${counted(ended.archived, "card")} of ${column.name} archived`,
      undone: `The cards of ${column.name} are restored`,
      shownAtOnce: false,
      done: Promise.resolve(),
      reverse: undo,
    });
  });
}

async function restoreAll(column: Column, bulk: BulkArchive) {
  const started = await undoBulkArchive(column, bulk);
  const { refusal, restored } = await showProgress(started, "restoring", {
    title: `Restoring the cards of ${column.name}`,
  });
  if (!refusal) return;
  // Once there is room again, the rest can follow.
  const error = new Error(restored > 0 ? `Only ${counted(restored, "card")} came back. ${refusal}` : refusal);
  throw Object.assign(error, { retryable: true });
}

async function showProgress(bulk: BulkArchive, state: "archiving" | "restoring", message: Toast) {
  if (bulk.state !== state) return bulk;
  const id = toast({ ...message, ongoing: true });
  try {
    return await followBulkArchive(bulk, state, ({ total, archived, restored }) => {
      const [done, all] = state === "archiving" ? [archived, total] : [restored, archived];
      reviseToast(id, { detail: `${formatCount(done)} of ${formatCount(all)}` });
    });
  } finally {
    dismissToast(id);
  }
}
