import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { cardForecastQuery } from "@/api/flow";
import type { Card } from "@/api/types";
import { counted } from "@/ui/display/format";
import { formatDate } from "@/ui/display/plain-date";
import "./forecast.css";

/** When a parent's unfinished descendants may be done. */
export function Forecast({ card }: { card: Card }) {
  const { data, error } = useQuery({ ...cardForecastQuery(card.id), enabled: card.child_count > 0 });
  if (card.child_count === 0 || !(error || data?.cards || data?.hidden_cards)) return null;
  return (
    <section className="card-forecast" aria-label="Forecast">
      <h3>Forecast</h3>
      {data?.odds.length ? (
        <dl>
          {data.odds.map(({ confidence, date }) => (
            <div key={confidence} data-main={confidence === 85 || undefined}>
              <dt>{confidence}% sure</dt>
              <dd>{date ? `by ${formatDate(date)}` : "in over 5 years"}</dd>
            </div>
          ))}
        </dl>
      ) : null}
      <p>{data ? explain(data.cards, data.hidden_cards, data.odds.length > 0) : error?.message}</p>
      <Link
        to="/boards/$boardId/flow"
        params={{ boardId: card.board_id }}
        search={{ parent: [String(card.id)] }}
        hash="burn-up"
      >
        Show its burn-up
      </Link>
    </section>
  );
}

function explain(cards: number, hidden: number, forecast: boolean): string {
  const left = counted(cards, "unfinished card");
  const basis = forecast
    ? `For ${left} under this one, if done next at the pace of the last 90 days.`
    : `Too little history to forecast ${left}: each of their boards needs a week of it, and 5 cards finished lately.`;
  return [cards > 0 && basis, hidden > 0 && `Left out: ${counted(hidden, "card")} on boards that you cannot see.`]
    .filter(Boolean)
    .join(" ");
}
