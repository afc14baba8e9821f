import { usePrefetchQuery } from "@tanstack/react-query";
import { type ComponentProps, Suspense } from "react";
import { cardQuery } from "@/api/cards";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";

const CardDialog = onDemand(async () => (await import("./CardDialog")).CardDialog, NotFetchedDialog);

/** Keeps the dialog's code off the first screen, and reads the card while that code loads. */
export function LazyCardDialog(props: ComponentProps<typeof CardDialog>) {
  usePrefetchQuery(cardQuery(props.cardId));
  return (
    <Suspense fallback={<span hidden data-opening />}>
      <CardDialog {...props} />
    </Suspense>
  );
}
