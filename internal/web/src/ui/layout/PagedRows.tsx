import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { useCommands } from "@/ui/keyboard/commands";
import { ErrorState, Skeleton } from "./states";

interface Props<Page> {
  query: UseInfiniteQueryResult<InfiniteData<Page>>;
  children(pages: Page[]): ReactNode;
}

/** The body of a page whose rows are links, and come from the server a page at a time. */
export function PagedRows<Page>({ query, children }: Props<Page>) {
  const { data, error, hasNextPage, isFetching } = query;
  useRowKeys();
  return (
    <div className="page-body">
      {data ? children(data.pages) : error ? <ErrorState error={error} onRetry={query.refetch} /> : <Skeleton />}
      {data && error && <Notice tone="danger">{error.message}</Notice>}
      {hasNextPage && (
        <Button busy={isFetching} onPress={() => query.fetchNextPage({ cancelRefetch: false })}>
          Show more
        </Button>
      )}
    </div>
  );
}

/** Lets the keys that step through cards step through a page's rows. */
export function useRowKeys() {
  useCommands([
    { shortcut: "down", repeats: true, run: () => focusRow(1) },
    { shortcut: "up", repeats: true, run: () => focusRow(-1) },
  ]);
}

function focusRow(step: number) {
  const links = [...document.querySelectorAll<HTMLElement>("main .row-link")];
  const at = links.findIndex((link) => link.closest(".row")?.contains(document.activeElement));
  links[at < 0 ? 0 : at + step]?.focus();
}
