import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Archive } from "lucide-react";
import { useState } from "react";
import { canEdit, canManage } from "@/api/boards";
import { deleteCard, restoreCard } from "@/api/cards";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { Board } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { useDebounced } from "@/ui/controls/use-debounced";
import { formatDay } from "@/ui/display/format";
import { ArchivedActions } from "@/ui/documents/ArchivedActions";
import { Row, RowSection } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { TakenCards } from "./TakenCards";

export function ArchivedCards({ board, onOpenCard }: { board: Board; onOpenCard(id: number): void }) {
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim()) || undefined;
  const archive = useInfiniteQuery({
    queryKey: [...keys.cardsOf(board.id), "archive", q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET("/api/v1/boards/{id}/archive", { params: { path: { id: board.id }, query: { q, cursor } }, signal }),
      ),
    ...byCursor,
    select: ({ pages }) => pages.flatMap((page) => page.cards),
    placeholderData: keepPreviousData,
  });

  return (
    <>
      <input
        className="input"
        aria-label="Search archived cards"
        placeholder="Search archived cards"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {board.role === "owner" && <TakenCards board={board} q={q} />}
      <Loaded query={archive}>
        {(cards) =>
          cards.length === 0 ? (
            <EmptyState icon={Archive} title={q ? "No archived card matches" : "No archived cards"}>
              An archived card leaves the board but keeps its history, and can be restored from here.
            </EmptyState>
          ) : (
            <RowSection title="Cards" level={3}>
              {cards.map((card) => (
                <Row
                  key={card.id}
                  name={
                    <button type="button" className="row-link" onClick={() => onOpenCard(card.id)}>
                      {card.title}
                    </button>
                  }
                  detail={`${card.key} · archived ${card.archived_at && formatDay(card.archived_at)}`}
                >
                  {canEdit(board) && (
                    <ArchivedActions
                      noun="card"
                      name={card.title}
                      contents="with its history"
                      onRestore={() => restoreCard(card)}
                      onDelete={canManage(board) ? () => deleteCard(card) : undefined}
                    />
                  )}
                </Row>
              ))}
            </RowSection>
          )
        }
      </Loaded>
      {archive.hasNextPage && (
        <Button busy={archive.isFetchingNextPage} onPress={() => archive.fetchNextPage()}>
          Show more
        </Button>
      )}
    </>
  );
}
