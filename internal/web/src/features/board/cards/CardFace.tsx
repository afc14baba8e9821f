import { Ban, CalendarClock, CornerLeftUp, MessageSquare, Paperclip, Triangle } from "lucide-react";
import { memo } from "react";
import { isFinished, labelsOf, shownAssignees } from "@/api/card-facts";
import { useLocatedCard } from "@/api/card-lookup";
import type { Board, Card } from "@/api/types";
import { Avatar } from "@/ui/display/Avatar";
import { BlockerCount } from "@/ui/display/BlockerCount";
import { DueDate } from "@/ui/display/DueDate";
import { Fact } from "@/ui/display/Fact";
import { counted, formatCount } from "@/ui/display/format";
import { LabelChip } from "@/ui/display/LabelChip";
import { PriorityMark } from "@/ui/display/Priority";
import { ProgressBar } from "@/ui/display/ProgressBar";
import { PullRequestMark } from "@/ui/display/PullRequestMark";
import { formatDate } from "@/ui/display/plain-date";
import { Thumbnail } from "@/ui/files/Thumbnail";
import { AgeMark } from "./AgeMark";
import { DescriptionFact } from "./DescriptionFact";
import { FaceFields } from "./FaceFields";
import "./card-face.css";

const mostLabels = 4;
const mostAvatars = 3;

/** What a card shows on the board, at rest and while it is dragged. */
export const CardFace = memo(function CardFace({ card, board }: { card: Card; board: Board }) {
  const labels = labelsOf(card, board);
  return (
    <>
      {card.cover_id !== undefined && <Thumbnail className="card-face-cover" id={card.cover_id} />}
      <span className="card-face-title">{card.title}</span>
      {card.parent_id !== null && <ParentChip id={card.parent_id} />}
      {labels.length > 0 && (
        <span className="card-face-labels">
          {labels.slice(0, mostLabels).map(({ id, name, color }) => (
            <LabelChip key={id} name={name} color={color} />
          ))}
          {labels.length > mostLabels && `+${labels.length - mostLabels}`}
        </span>
      )}
      <FaceFields card={card} board={board} />
      {card.children_total > 0 && (
        <span className="card-face-progress" title={`${card.progress}%`}>
          <ProgressBar percent={card.progress} />
          {formatCount(card.children_done)} of {formatCount(card.children_total)}
        </span>
      )}
      <span className="card-face-facts">
        <span className="truncate">{card.key}</span>
        <AgeMark card={card} />
        <Facts card={card} board={board} />
        <Assignees people={shownAssignees(card, board)} />
      </span>
    </>
  );
});

function ParentChip({ id }: { id: number }) {
  const parent = useLocatedCard(id);
  return (
    <span className="card-face-parent">
      <CornerLeftUp role="img" aria-label="Parent:" />
      <span className="truncate">{parent === null ? "A card that you cannot see" : parent?.title}</span>
    </span>
  );
}

function Facts({ card, board }: { card: Card; board: Board }) {
  const { blocked_reason, start_date, due_date, comment_count, attachment_count = 0 } = card;
  const estimate = card.estimate ?? (card.estimate_total || null);
  return (
    <>
      {card.blocked && (
        <Fact icon={Ban} label={blocked_reason ? `Blocked: ${blocked_reason}` : "Blocked"} tone="danger">
          Blocked
        </Fact>
      )}
      <BlockerCount count={card.open_blockers} />
      <PriorityMark priority={card.priority} />
      {start_date && (
        <Fact icon={CalendarClock} label={`Start date: ${formatDate(start_date)}`}>
          From {formatDate(start_date, board.today)}
        </Fact>
      )}
      {due_date && (
        <DueDate date={due_date} today={board.today} overdue={card.overdue} finished={isFinished(card, board)} />
      )}
      {estimate !== null && (
        <Fact icon={Triangle} label={`${card.estimate === null ? "Children’s estimates" : "Estimate"}: ${estimate}`}>
          {formatCount(estimate)}
        </Fact>
      )}
      <DescriptionFact card={card} />
      {card.pull_request_state && <PullRequestMark state={card.pull_request_state} />}
      {attachment_count > 0 && (
        <Fact icon={Paperclip} label={counted(attachment_count, "file")}>
          {formatCount(attachment_count)}
        </Fact>
      )}
      {comment_count > 0 && (
        <Fact icon={MessageSquare} label={counted(comment_count, "comment")}>
          {formatCount(comment_count)}
        </Fact>
      )}
    </>
  );
}

function Assignees({ people }: { people: { id?: number; name: string }[] }) {
  if (people.length === 0) return null;
  const label = `Assigned to ${people.map(({ name }) => name).join(", ")}`;
  return (
    <span className="card-face-people" role="img" aria-label={label} title={label}>
      {people.slice(0, mostAvatars).map(({ id, name }) => (
        <Avatar key={id ?? name} id={id} name={name} />
      ))}
      {people.length > mostAvatars && `+${people.length - mostAvatars}`}
    </span>
  );
}
