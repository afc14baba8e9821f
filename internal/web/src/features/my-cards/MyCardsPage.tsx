import { infiniteQueryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleUserRound } from "lucide-react";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { LocatedCard } from "@/api/types";
import { DueDate } from "@/ui/display/DueDate";
import { KindIcon } from "@/ui/display/KindIcon";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { PagedRows } from "@/ui/layout/PagedRows";
import { EmptyState } from "@/ui/layout/states";

const myCardsQuery = infiniteQueryOptions({
  queryKey: keys.myCards,
  queryFn: ({ pageParam }) => unwrap(api.GET("/api/v1/me/cards", { params: { query: { cursor: pageParam } } })),
  ...byCursor,
  // No frame is sent when a board's day ends, and cards become overdue.
  refetchInterval: 60_000,
  refetchOnWindowFocus: true,
});

export function MyCardsPage() {
  const query = useInfiniteQuery(myCardsQuery);
  return (
    <>
      <PageHeader title="My cards" />
      <PagedRows query={query}>{(pages) => <Groups cards={pages.flatMap((page) => page.cards)} />}</PagedRows>
    </>
  );
}

const isClosed = ({ column_kind }: LocatedCard) => column_kind === "done" || column_kind === "dropped";

/** The server's order already runs through these groups, one after the other. */
function groupOf(card: LocatedCard): string {
  if (isClosed(card)) return "Closed";
  if (card.overdue) return "Overdue";
  return card.due_date ? "Coming up" : "No due date";
}

function Groups({ cards }: { cards: LocatedCard[] }) {
  if (cards.length === 0) {
    return (
      <EmptyState icon={CircleUserRound} title="No cards are assigned to you">
        Your cards from every board gather here, with the most urgent first.
      </EmptyState>
    );
  }
  return [...Map.groupBy(cards, groupOf)].map(([title, group]) => (
    <RowSection key={title} title={title}>
      {group.map((card) => (
        <Row
          key={card.id}
          mark={<KindIcon kind={card.column_kind} />}
          name={
            <Link
              to="/boards/$boardId"
              params={{ boardId: card.board_id }}
              search={{ card: card.key }}
              className="row-link"
            >
              {card.title}
            </Link>
          }
          detail={`${card.key} · ${card.board_name} · ${card.column_name}`}
        >
          {card.due_date && (
            <DueDate date={card.due_date} today={card.board_today} overdue={card.overdue} finished={isClosed(card)} />
          )}
        </Row>
      ))}
    </RowSection>
  ));
}
