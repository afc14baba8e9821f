import { formatDuration } from "@/features/flow/dates";
import { Button } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import type { Replay } from "./use-replay";

interface Props {
  replay: Replay;
  /** The moment that was asked for has not come yet. */
  busy: boolean;
  onShowMore?(): void;
  onOpenCard(id: number): void;
}

export function ReplayColumns({ replay, busy, onShowMore, onOpenCard }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="replay-columns" aria-label="The board as it stood" aria-busy={busy} tabIndex={0}>
      {replay.columns.map(({ column_id, name, kind, count, cards }) => (
        <section key={column_id} aria-label={name}>
          <h2>
            <KindIcon kind={kind} />
            <span className="truncate">{name}</span>
            <span className="faint">{formatCount(count)}</span>
          </h2>
          <ul>
            {cards.map((card) => (
              <li key={card.card_id}>
                <PastCard card={card} at={replay.at} onOpen={() => onOpenCard(card.card_id)} />
              </li>
            ))}
            {count > cards.length && (
              <li className="faint">
                {formatCount(count - cards.length)} more came earlier.
                {onShowMore && (
                  <Button variant="ghost" onPress={onShowMore}>
                    Show more
                  </Button>
                )}
              </li>
            )}
          </ul>
        </section>
      ))}
    </section>
  );
}

type Card = Replay["columns"][number]["cards"][number];

function PastCard({ card, at, onOpen }: { card: Card; at: string; onOpen(): void }) {
  const stay = card.entered_at && formatDuration((Date.parse(at) - Date.parse(card.entered_at)) / 1000);
  return (
    <button
      type="button"
      className="replay-card"
      data-uncertain={card.uncertain || undefined}
      disabled={!card.key}
      onClick={onOpen}
    >
      <span>{card.title ?? "A card that has left this board"}</span>
      <small>
        {card.key && <span>{card.key}</span>}
        <span>{stay ? `${stay} here` : "Arrival not known"}</span>
        {card.blocked && <strong>Blocked</strong>}
      </small>
      {card.uncertain && <small>It may have moved on: its imported history has a gap.</small>}
    </button>
  );
}
