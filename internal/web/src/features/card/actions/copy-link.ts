import { cardAddress } from "@/api/card-keys";
import type { Card } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";

export const copyLink = (card: Card) => copyOrShow(cardAddress(card), "link", `Copied the link to ${card.key}`);

export async function copyOrShow(text: string, noun: string, done: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast({ title: done });
  } catch {
    // Browsers offer no clipboard over plain HTTP.
    toast({ tone: "danger", title: `The browser did not allow copying. This is the ${noun}:`, detail: text });
  }
}
