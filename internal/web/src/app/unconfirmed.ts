import { hasUnsentWrites } from "@/api/live/queue";
import { useUnconfirmed } from "@/api/outcome";
import { dismissToast, toast } from "@/ui/overlays/toasts";
import { dismissUndoToast } from "@/ui/overlays/undo";

/** Shows a toast while a write's outcome is unknown, and asks before the page is left with such a write. */
export function reportUnconfirmedWrites() {
  let toastId = 0;
  useUnconfirmed.subscribe((now, before) => {
    if (now === 0) dismissToast(toastId);
    if (before > 0) return;
    dismissUndoToast(); // it may describe a move that the server has not confirmed
    toastId = toast({
      tone: "danger",
      ongoing: true,
      title: "Not confirmed yet",
      detail: "The server has not said whether your change was saved. Keep this page open while it keeps asking.",
    });
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnsentWrites() || useUnconfirmed.getState() > 0) event.preventDefault();
  });
}
