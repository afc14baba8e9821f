import { cardName } from "@/api/card-name";
import type { ActivityEvent } from "@/api/types";
import { Actor } from "@/ui/display/Actor";
import { Avatar } from "@/ui/display/Avatar";
import { ChangeWords } from "@/ui/display/ChangeWords";
import { Moment } from "@/ui/display/Moment";

interface Props {
  title: string;
  events: ActivityEvent[];
  onOpenCard(id: number): void;
}

export function EventList({ title, events, onOpenCard }: Props) {
  if (events.length === 0) return null;
  return (
    <section className="section" aria-label={title}>
      <h3>{title}</h3>
      <ol className="activity-events">
        {events.map((event) => (
          <li key={event.id}>
            <Avatar id={event.actor_id ?? 0} name={event.actor_name || "?"} />
            {event.on_board ? (
              <button type="button" className="truncate" onClick={() => onOpenCard(event.card_id)}>
                {nameOf(event)}
              </button>
            ) : (
              <span className="truncate">{nameOf(event)}</span>
            )}
            <Moment at={event.at} />
            <p>
              <Actor of={event} /> <Changes event={event} />
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}

function nameOf({ card_key, card_title }: ActivityEvent) {
  if (!card_key) return "A card that has left this board";
  return `${card_key} ${card_title || "A deleted card"}`;
}

function Changes({ event: { type, changes, rev } }: { event: ActivityEvent }) {
  if (type === "card.deleted") return "deleted it";
  return changes.map((change, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: an event's changes never change
    <span key={index}>
      {index > 0 && ", "}
      <ChangeWords
        change={{
          ...change,
          field: type === "card.created" && change.field === "column" ? "created" : change.field,
          // Imported history may begin anywhere, so having no earlier column does not mean another board.
          history_missing: rev === 0 && change.from === null,
        }}
        cardName={cardName}
      />
    </span>
  ));
}
