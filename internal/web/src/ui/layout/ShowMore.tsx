import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { Button } from "@/ui/controls/Button";

type Pages = Pick<UseInfiniteQueryResult, "hasNextPage" | "isFetchingNextPage" | "isFetchNextPageError"> & {
  fetchNextPage(): unknown;
};

/** Loads a list's next page, if it has one. */
export function ShowMore({ pages, children }: { pages: Pages; children: string }) {
  if (!pages.hasNextPage) return null;
  return (
    <Button
      variant="ghost"
      busy={pages.isFetchingNextPage}
      onPress={() => !pages.isFetchingNextPage && pages.fetchNextPage()}
    >
      {pages.isFetchNextPageError ? "That did not load. Try again" : children}
    </Button>
  );
}
