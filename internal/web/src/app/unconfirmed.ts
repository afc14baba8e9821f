import { hasUnsentWrites } from "@/api/live/queue";
import { useUnconfirmed } from "@/api/outcome";
import { dismissToast, toast } from "@/ui/overlays/toasts";
import { dismissUndoToast } from "@/ui/overlays/undo";

/** Says so while a write's outcome is unknown, and asks before the page is left with one. */
export function reportUnconfirmedWrites() {
  let toastId = 0;
  useUnconfirmed.subscribe((now, before) => {
    if (now === 0) dismissToast(toastId);
    if (before > 0) return;
    dismissUndoToast(); // it may speak of a move that is only drawn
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
