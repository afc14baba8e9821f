import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ArrowRightLeft, SearchX } from "lucide-react";
import { canComment, canEdit } from "@/api/boards";
import { cardQuery } from "@/api/cards";
import { hasStatus } from "@/api/problem";
import type { Board, CardDetail } from "@/api/types";
import { Deferred } from "@/ui/layout/Deferred";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { UnsavedText } from "@/ui/text/UnsavedText";
import { ArchivedNotice } from "./ArchivedNotice";
import { CardActions } from "./actions/CardActions";
import { CopyBranchButton } from "./actions/CopyBranchButton";
import { CopyLinkButton } from "./actions/CopyLinkButton";
import { Activity } from "./activity/Activity";
import { CardFileArea, CardFiles } from "./CardFiles";
import { Description } from "./Description";
import { BlockedBanner } from "./properties/Blocked";
import { Properties } from "./properties/Properties";
import { Ancestors } from "./relations/Ancestors";
import { Children } from "./relations/Children";
import { Forecast } from "./relations/Forecast";
import { LinkedNotes } from "./relations/LinkedNotes";
import { Links } from "./relations/Links";
import { Mentions } from "./relations/Mentions";
import { NamedCards } from "./relations/NamedCards";
import { PullRequests } from "./relations/PullRequests";
import { Title } from "./Title";
import { useUnsavedCardText } from "./use-unsaved-text";
import "./card.css";

export function CardDialog({ board, cardId, onClose }: { board: Board; cardId: number; onClose(): void }) {
  const query = useQuery(cardQuery(cardId));
  const here = query.data?.board_id === board.id ? query.data : undefined;
  const title = (
    <>
      <span className="faint">{board.name} ›</span> {here?.key ?? "Card"}
    </>
  );
  return (
    <Dialog
      title={title}
      shape="wide"
      actions={
        here && (
          <>
            <CopyBranchButton cardId={here.id} />
            <CopyLinkButton card={here} />
          </>
        )
      }
      onClose={onClose}
    >
      {hasStatus(query.error, 404) ? (
        <Missing cardId={cardId} />
      ) : (
        <Loaded query={query}>
          {(card) =>
            here ? (
              <CardFileArea board={board} card={card}>
                <Details board={board} card={card} onClose={onClose} />
              </CardFileArea>
            ) : (
              <Elsewhere card={card} />
            )
          }
        </Loaded>
      )}
    </Dialog>
  );
}

function Details({ board, card, onClose }: { board: Board; card: CardDetail; onClose(): void }) {
  const editable = canEdit(board) && !card.archived_at;
  return (
    <div className="card-details">
      <title>{`${card.key} ${card.title} · Laneway`}</title>
      <div className="card-main">
        <ArchivedNotice board={board} card={card} />
        <Ancestors card={card} />
        <Title card={card} editable={editable} />
        <NamedCards text={card.title} />
        <BlockedBanner card={card} editable={editable} />
        <Description board={board} card={card} editable={editable} />
        <CardFiles board={board} card={card} editable={editable} />
        <Deferred>
          <LinkedNotes card={card} editable={editable} />
          <Links board={board} card={card} editable={editable} />
          <PullRequests cardId={card.id} />
        </Deferred>
        <Children board={board} card={card} editable={editable} />
        <Deferred>
          <Mentions card={card} />
        </Deferred>
      </div>
      <div className="card-side">
        <Properties board={board} card={card} editable={editable} />
        <Forecast card={card} />
        {canEdit(board) && <CardActions board={board} card={card} onGone={onClose} />}
      </div>
      <Deferred>
        <Activity board={board} card={card} editable={canComment(board) && !card.archived_at} />
      </Deferred>
    </div>
  );
}

function Missing({ cardId }: { cardId: number }) {
  const unsaved = useUnsavedCardText(cardId);
  return (
    <>
      <EmptyState icon={SearchX} title="This card is not available">
        It was deleted, or moved to a board that you cannot see.{" "}
        {unsaved && "What you had not saved is below, to copy."}
      </EmptyState>
      {unsaved && <UnsavedText text={unsaved} />}
    </>
  );
}

function Elsewhere({ card }: { card: CardDetail }) {
  const follow = (
    <Link
      to="/boards/$boardId"
      params={{ boardId: card.board_id }}
      search={{ card: card.key }}
      className="button"
      data-variant="secondary"
    >
      Open it there
    </Link>
  );
  return (
    <EmptyState icon={ArrowRightLeft} title="This card is on another board" actions={follow}>
      {card.title}
    </EmptyState>
  );
}
