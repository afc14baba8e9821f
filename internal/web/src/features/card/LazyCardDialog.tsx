import { usePrefetchQuery } from "@tanstack/react-query";
import { type ComponentProps, lazy, Suspense } from "react";
import { cardQuery } from "@/api/cards";

const CardDialog = lazy(async () => ({ default: (await import("./CardDialog")).CardDialog }));

/** Keeps the dialog's code off the first screen, and reads the card while that code loads. */
export function LazyCardDialog(props: ComponentProps<typeof CardDialog>) {
  usePrefetchQuery(cardQuery(props.cardId));
  return (
    <Suspense>
      <CardDialog {...props} />
    </Suspense>
  );
}
