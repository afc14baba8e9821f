import { usePrefetchQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { cardQuery } from "@/api/cards";
import { NotFetchedDialog } from "@/ui/layout/on-demand";
import { preloaded } from "@/ui/layout/preloaded";

const CardDialog = preloaded(async () => (await import("./CardDialog")).CardDialog, NotFetchedDialog);

/** Keeps the dialog's code off the first screen, and reads the card while that code loads. */
export function LazyCardDialog(props: ComponentProps<typeof CardDialog>) {
  usePrefetchQuery(cardQuery(props.cardId));
  return <CardDialog {...props} />;
}
