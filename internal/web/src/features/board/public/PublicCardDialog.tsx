import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { hasStatus } from "@/api/problem";
import type { Visit } from "@/api/public/visit";
import type { PublicBoard } from "@/api/types";
import { KindIcon } from "@/ui/display/KindIcon";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { FileDrawing } from "@/ui/markdown/file-drawing";
import { Markdown } from "@/ui/markdown/Markdown";
import { Dialog } from "@/ui/overlays/Dialog";
import { PublicFacts, PublicLabels } from "./PublicFacts";
import { PublicFile } from "./PublicImages";

interface Props {
  visit: Visit;
  board: PublicBoard;
  cardId: number;
  /** The revision at which the card last may have changed. */
  rev: number;
  onClose(): void;
}

export function PublicCardDialog({ visit, board, cardId, rev, onClose }: Props) {
  const query = useQuery({
    queryKey: ["public card", cardId, rev],
    queryFn: ({ signal }) => visit.card(cardId, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const column = board.columns.find(({ id }) => id === query.data?.column_id);
  const title = (
    <>
      <span className="faint">{board.name} ›</span> {query.data?.key ?? "Card"}
    </>
  );
  return (
    <Dialog title={title} shape="wide" onClose={onClose}>
      {hasStatus(query.error, 404) ? (
        <EmptyState icon={SearchX} title="This card is not available">
          It is no longer on this board.
        </EmptyState>
      ) : (
        <Loaded query={query}>
          {(card) => (
            <article className="public-card">
              <h3>{card.title}</h3>
              <div className="card-face-facts">
                {column && <KindIcon kind={column.kind} />}
                {column?.name}
                <PublicLabels card={card} />
                <PublicFacts card={card} today={board.today} column={column} />
              </div>
              <FileDrawing value={(mention) => <PublicFile {...mention} visit={visit} rev={rev} />}>
                {card.description ? <Markdown>{card.description}</Markdown> : <p className="faint">No description.</p>}
              </FileDrawing>
            </article>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}
