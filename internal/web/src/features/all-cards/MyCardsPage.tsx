import { infiniteQueryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { CircleUserRound } from "lucide-react";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { LocatedCard } from "@/api/types";
import { PageHeader, RowSection } from "@/ui/layout/Page";
import { PagedRows } from "@/ui/layout/PagedRows";
import { EmptyState } from "@/ui/layout/states";
import { CardRow, isClosed } from "./CardRow";

const myCardsQuery = infiniteQueryOptions({
  queryKey: keys.myCards,
  queryFn: ({ pageParam }) => unwrap(api.GET("/api/v1/me/cards", { params: { query: { cursor: pageParam } } })),
  ...byCursor,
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
        <CardRow key={card.id} card={card} />
      ))}
    </RowSection>
  ));
}
