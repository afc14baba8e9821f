import { memo, useRef } from "react";
import { cardsIn, type PublicView } from "@/api/public/view";
import type { Visit } from "@/api/public/visit";
import type { PublicCard, PublicColumn } from "@/api/types";
import { NextPage } from "@/features/board/cards/NextPage";
import { formatCount } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { PublicFacts, PublicLabels } from "./PublicFacts";
import { PublicCover } from "./PublicImages";
import "@/features/board/board.css";
import "./public.css";

interface Props {
  visit: Visit;
  view: PublicView;
  column: PublicColumn;
  today: string;
  onOpenCard(id: number): void;
}

export function PublicColumnView({ visit, view, column, today, onOpenCard }: Props) {
  const { id, name, kind } = column;
  const scroller = useRef<HTMLDivElement>(null);
  const count = view.counts.byColumn[id] ?? 0;
  const cursor = view.ends.get(id)?.cursor;
  return (
    <section className="column" aria-label={name} data-column-id={id}>
      <header className="column-header">
        <div className="column-name">
          <KindIcon kind={kind} />
          <h2 className="truncate" title={name}>
            {name}
          </h2>
          <span className="column-count">{formatCount(count)}</span>
        </div>
      </header>
      <div ref={scroller} className="card-list">
        <ul className="public-cards">
          {cardsIn(view, id).map((card) => (
            <CardItem key={card.id} {...{ visit, card, today, column, onOpenCard }} />
          ))}
        </ul>
        {cursor && <NextPage key={cursor} scroller={scroller} load={() => visit.loadMore(id, cursor)} />}
      </div>
      {count === 0 && <p className="column-empty">No cards</p>}
    </section>
  );
}

type ItemProps = Omit<Props, "view"> & { card: PublicCard };

const CardItem = memo(function CardItem({ visit, card, today, column, onOpenCard }: ItemProps) {
  return (
    <li data-card-id={card.id}>
      <button type="button" className="card" onClick={() => onOpenCard(card.id)}>
        {card.cover_id && <PublicCover key={card.cover_id} visit={visit} id={card.cover_id} />}
        <span className="card-face-title">{card.title}</span>
        <PublicLabels card={card} />
        <span className="card-face-facts">
          <span>{card.key}</span>
          <PublicFacts card={card} today={today} column={column} />
        </span>
      </button>
    </li>
  );
});
