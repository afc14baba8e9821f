import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { FileText, StickyNote } from "lucide-react";
import { api } from "@/api/client";
import { useRefreshOn } from "@/api/live/digests";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { Card } from "@/api/types";
import { Row, RowSection } from "@/ui/layout/Page";
import { ShowMore } from "@/ui/layout/ShowMore";
import { LinkToCard } from "./CardLink";

const limit = 10;
/** Any change on another board could be a new mention, and few are. */
const pauseMs = 5_000;

/** The cards and notes that name this card, if there are any. */
export function Mentions({ card }: { card: Card }) {
  const queryKey = [...keys.cardsOf(card.board_id), "mentions", card.id];
  useRefreshOn(queryKey, ({ hasBoard }) => hasBoard((id) => id !== card.board_id), pauseMs);
  const pages = useInfiniteQuery({
    queryKey,
    queryFn({ pageParam: cursor, signal }) {
      const params = { path: { id: card.id }, query: { cursor, limit } };
      return unwrap(api.GET("/api/v1/cards/{id}/mentions", { params, signal }));
    },
    ...byCursor,
  });
  const mentions = pages.data?.pages.flatMap((page) => page.mentions) ?? [];
  if (mentions.length === 0) return null;

  return (
    <div className="text-part">
      <RowSection title="Mentioned in" level={3}>
        {mentions.map(({ kind, id, key, title, board_id, board_name }) => (
          <Row
            key={`${kind} ${id}`}
            mark={key ? <StickyNote className="faint" /> : <FileText className="faint" />}
            name={
              key ? (
                <LinkToCard card={{ id, key, board_id }} from={card.board_id} className="row-link">
                  <span className="faint">{key}</span> {title}
                </LinkToCard>
              ) : (
                <Link
                  to="/boards/$boardId/notes/$noteId"
                  params={{ boardId: board_id, noteId: id }}
                  className="row-link"
                >
                  {title}
                </Link>
              )
            }
            detail={board_id === card.board_id ? undefined : board_name}
          />
        ))}
      </RowSection>
      <ShowMore pages={pages}>Show more mentions</ShowMore>
    </div>
  );
}
