import { cardAddress } from "@/api/card-keys";
import type { Card } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";

export async function copyLink(card: Card): Promise<void> {
  const address = cardAddress(card);
  try {
    await navigator.clipboard.writeText(address);
    toast({ title: `Copied the link to ${card.key}` });
  } catch {
    // Browsers offer no clipboard over plain HTTP.
    toast({ tone: "danger", title: "The browser did not allow copying. This is the link:", detail: address });
  }
}
