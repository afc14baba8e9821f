import { useNavigate } from "@tanstack/react-router";
import { rememberKey } from "@/api/card-keys";
import { api, byId } from "@/api/client";
import { enqueueWrite } from "@/api/live/queue";
import { cacheReply } from "@/api/live/replies";
import { unwrap } from "@/api/problem";
import type { Card } from "@/api/types";
import { DuplicateDialog } from "@/ui/overlays/DuplicateDialog";

export function DuplicateCard({ card, onClose }: { card: Card; onClose(): void }) {
  const navigate = useNavigate();

  async function duplicate(title: string, with_children: boolean) {
    const request = () => api.POST("/api/v1/cards/{id}/copy", { ...byId(card.id), body: { title, with_children } });
    const copy = await enqueueWrite(card.board_id, async () => cacheReply(await unwrap(request()), { arrived: true }));
    rememberKey(copy);
    await navigate({ to: ".", search: (search) => ({ ...search, card: copy.key }), replace: true });
  }

  return (
    <DuplicateDialog
      noun="card"
      name={card.title}
      hint="The copy has the card’s text, details and files, but no comments or history."
      contents={card.child_count > 0 ? "children" : undefined}
      onDuplicate={duplicate}
      onClose={onClose}
    />
  );
}
