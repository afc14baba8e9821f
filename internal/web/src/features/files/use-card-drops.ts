import { useEffect } from "react";
import { listenForDrops } from "@/ui/files/file-drops";
import { notFetched } from "@/ui/layout/on-demand";
import { attempt } from "@/ui/overlays/toasts";

/** Attaches files that are dropped on a card's face. */
export function useCardDrops(boardId: number, enabled: boolean) {
  useEffect(() => {
    if (!enabled) return;
    return listenForDrops({
      targetOf: (element) => element.closest<HTMLElement>("[data-card-id]"),
      onDrop(data, { dataset }) {
        // The browser empties the list once the event is over.
        const files = [...data.files];
        const card = { kind: "card", id: Number(dataset.cardId), boardId, name: dataset.cardKey ?? "" } as const;
        attempt("Nothing was attached", async () => {
          const { upload } = await import("@/api/files/uploads").catch(() => Promise.reject(notFetched));
          for (const file of files) upload(card, file);
        });
      },
    });
  }, [boardId, enabled]);
}
