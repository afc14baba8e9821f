import { useVirtualizer } from "@tanstack/react-virtual";
import { SearchX } from "lucide-react";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import type { LocatedCard, Person } from "@/api/types";
import { Avatar } from "@/ui/display/Avatar";
import { Notice } from "@/ui/display/Notice";
import { useRowKeys } from "@/ui/layout/PagedRows";
import { EmptyState, ErrorState, Skeleton } from "@/ui/layout/states";
import { CardRow } from "./CardRow";
import type { AllCards } from "./use-all-cards";

const rowRems = 3.5;
const overscan = 10;
const mostAvatars = 3;

export function AllCardsList({ list, onOpen }: { list: AllCards; onOpen(card: LocatedCard): void }) {
  const { query, cards = [], people } = list;
  const { error, hasNextPage, isFetching, fetchNextPage } = query;
  const scroller = useRef<HTMLDivElement>(null);
  const [height] = useState(() => rowRems * Number.parseFloat(getComputedStyle(document.documentElement).fontSize));
  const rows = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan,
  }).getVirtualItems();
  const [first, end] = [rows[0]?.index ?? 0, (rows.at(-1)?.index ?? -1) + 1];
  useRowKeys();

  const needsMore = hasNextPage && !isFetching && !error && end >= cards.length - overscan;
  useEffect(() => {
    if (needsMore) void fetchNextPage({ cancelRefetch: false });
  }, [needsMore, fetchNextPage]);

  const style = {
    "--row-height": `${height}px`,
    paddingBlock: `${first * height}px ${(cards.length - end) * height}px`,
  } as CSSProperties;
  return (
    <div ref={scroller} className="page-body" aria-busy={query.isPlaceholderData}>
      {!list.cards && (error ? <ErrorState error={error} onRetry={query.refetch} /> : <Skeleton />)}
      {list.cards && error && <Notice tone="danger">{error.message}</Notice>}
      {list.cards?.length === 0 && (
        <EmptyState icon={SearchX} title="No cards match">
          This list has the cards of all your boards that pass its filters.
        </EmptyState>
      )}
      {cards.length > 0 && (
        <ul className="rows all-cards" aria-label="Cards" style={style}>
          {cards.slice(first, end).map((card) => (
            <CardRow key={card.id} card={card} onOpen={onOpen}>
              <Assignees people={card.assignee_ids.flatMap((id) => people.get(id) ?? [])} />
            </CardRow>
          ))}
        </ul>
      )}
    </div>
  );
}

function Assignees({ people }: { people: Person[] }) {
  if (people.length === 0) return null;
  const label = `Assigned to ${people.map(({ name }) => name).join(", ")}`;
  return (
    <span className="row-people" role="img" aria-label={label} title={label}>
      {people.slice(0, mostAvatars).map(({ id, name, picture_id }) => (
        <Avatar key={id} id={id} name={name} picture={picture_id} />
      ))}
    </span>
  );
}
