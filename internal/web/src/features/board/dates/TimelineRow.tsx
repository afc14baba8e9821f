import { useQuery } from "@tanstack/react-query";
import { canEdit } from "@/api/boards";
import { overlaps, type Range, spanOf } from "@/api/cache/dated";
import { isFinished } from "@/api/card-facts";
import { cardForecastQuery } from "@/api/flow";
import type { Board, Card } from "@/api/types";
import { dragHandle } from "@/features/board/drag/DragSurface";
import { formatDate } from "@/ui/display/plain-date";
import { ChipFace } from "./CardChip";
import { dateDrag, useDateDrag } from "./date-drag";
import { describeCard, describeDates } from "./date-words";
import type { Dependency } from "./dependencies";
import { onlyDay, placeIn } from "./periods";
import { rowStyle } from "./use-rows";

interface Props {
  card: Card;
  board: Board;
  range: Range;
  index: number;
  /** Of all the rows, or -1 while some are not loaded. */
  count: number;
  blockers: readonly Dependency[];
  tabStop: boolean;
  inSight: boolean;
  onOpenCard(id: number): void;
}

export function TimelineRow({ card, board, range, index, count, blockers, tabStop, inSight, onOpenCard }: Props) {
  const editable = canEdit(board);
  const grip = dragHandle(dateDrag, { card, part: "whole" }, editable);
  const lifted = useDateDrag((drag) => drag.grip?.card.id === card.id);
  const finished = isFinished(card, board);
  const forecast = useForecast(card, !finished && card.child_count > 0, inSight);
  const span = spanOf(card);

  const forecastWords = forecast && `85% sure by ${formatDate(forecast.to, board.today)}`;
  const late = (forecast && card.due_date !== null && forecast.to > card.due_date) || undefined;
  const label = [
    describeCard(card, board),
    forecastWords && `forecast ${forecastWords}`,
    ...blockers
      .filter(({ blocking }) => blocking)
      .map(
        ({ blocker, conflict }) => `blocked by ${blocker.card.key}${conflict ? ", which ends after this starts" : ""}`,
      ),
  ]
    .filter(Boolean)
    .join(", ");
  const open = () => onOpenCard(card.id);
  // A parent with no dates has no bar, so the keys stop at its name.
  const stop = { tabIndex: tabStop ? 0 : -1, "aria-label": label, title: label, "data-stop": card.id };

  return (
    <li className="timeline-row" style={rowStyle(index)} aria-posinset={index + 1} aria-setsize={count}>
      <button type="button" className="timeline-name" tabIndex={-1} onClick={open} {...(!span && stop)}>
        <ChipFace card={card} board={board} />
        <small className="wide-only" title={forecastWords && `Forecast: ${forecastWords}`} data-late={late}>
          {forecast ? `≈ ${formatDate(forecast.to, board.today)}` : card.key}
        </small>
      </button>
      <div className="timeline-track">
        {forecast && overlaps(range, forecast) && (
          <div className="timeline-forecast" style={placeIn(range, forecast)} data-late={late} />
        )}
        {span && (
          <div className="timeline-span" style={placeIn(range, span)}>
            <button
              type="button"
              className="timeline-bar"
              data-state={finished ? "finished" : card.overdue ? "late" : undefined}
              data-lifted={lifted || undefined}
              onClick={open}
              {...stop}
              {...grip}
            >
              <span className="truncate">{card.title}</span>
            </button>
            {editable && overlaps(range, onlyDay(span.from)) && <Edge card={card} part="start" />}
            {editable && overlaps(range, onlyDay(span.to)) && <Edge card={card} part="end" />}
            {lifted && <small className="timeline-dates">{describeDates(card, board.today)}</small>}
          </div>
        )}
      </div>
    </li>
  );
}

const Edge = ({ card, part }: { card: Card; part: "start" | "end" }) => (
  <span className="timeline-edge" data-edge={part} {...dragHandle(dateDrag, { card, part }, true)} />
);

/** From the day that is 50% sure to the one that is 85% sure. It runs many trials, so only a row in sight asks. */
function useForecast(card: Card, wanted: boolean, inSight: boolean) {
  const { data } = useQuery({ ...cardForecastQuery(card.id), enabled: wanted && inSight, staleTime: 5 * 60_000 });
  const [from, to] = [50, 85].map((sure) => data?.odds.find(({ confidence }) => confidence === sure)?.date);
  return wanted && from && to ? { from, to } : undefined;
}
