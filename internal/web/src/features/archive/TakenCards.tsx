import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { canManage } from "@/api/boards";
import { api } from "@/api/client";
import { cacheReply } from "@/api/live/replies";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Board } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { formatDay } from "@/ui/display/format";
import { ArchivedActions } from "@/ui/documents/ArchivedActions";
import { Row, RowSection } from "@/ui/layout/Page";
import { ErrorState } from "@/ui/layout/states";

/** Few, so that the archived cards below stay in reach. */
const limit = 10;

async function restoreCopy(id: number, card_id: number) {
  const params = { path: { id, card_id } };
  cacheReply(await unwrap(api.POST("/api/v1/boards/{id}/taken-cards/{card_id}/restore", { params })), {
    arrived: true,
  });
}

async function deleteCopy(id: number, card_id: number) {
  await unwrap(api.DELETE("/api/v1/boards/{id}/taken-cards/{card_id}", { params: { path: { id, card_id } } }));
  await refresh(keys.cardsOf(id));
}

/** For owners: the cards that others moved to another board. */
export function TakenCards({ board, q }: { board: Board; q?: string }) {
  const taken = useInfiniteQuery({
    queryKey: [...keys.cardsOf(board.id), "taken", q],
    queryFn({ pageParam: cursor, signal }) {
      const params = { path: { id: board.id }, query: { q, cursor, limit } };
      return unwrap(api.GET("/api/v1/boards/{id}/taken-cards", { params, signal }));
    },
    ...byCursor,
    select: ({ pages }) => pages.flatMap((page) => page.cards),
    placeholderData: keepPreviousData,
  });

  if (!taken.data) return taken.error && <ErrorState error={taken.error} onRetry={taken.refetch} />;
  if (taken.data.length === 0) return null;
  return (
    <>
      <RowSection title="Taken to other boards" level={3}>
        {taken.data.map(({ card_id, number, title, taken_by_name, taken_at }) => (
          <Row
            key={card_id}
            name={title}
            detail={[`${board.key}-${number}`, formatDay(taken_at), taken_by_name && `by ${taken_by_name}`]
              .filter(Boolean)
              .join(" · ")}
          >
            {canManage(board) && (
              <ArchivedActions
                noun="copy"
                name={title}
                contents="with its comments"
                onRestore={() => restoreCopy(board.id, card_id)}
                onDelete={() => deleteCopy(board.id, card_id)}
              />
            )}
          </Row>
        ))}
      </RowSection>
      <p className="faint">Restoring makes a copy of the card as it was when it left. Only owners see these.</p>
      {taken.hasNextPage && (
        <Button busy={taken.isFetchingNextPage} onPress={() => taken.fetchNextPage()}>
          Show more taken cards
        </Button>
      )}
    </>
  );
}
