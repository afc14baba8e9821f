import { ChartNoAxesGantt, Plus } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { canEdit } from "@/api/boards";
import { overlaps, spanOf, timelineListId } from "@/api/cache/dated";
import { timelineSource, useDatedView } from "@/api/live/dated-views";
import { zoomNames } from "@/api/vocabulary";
import { NextPage } from "@/features/board/cards/NextPage";
import type { LayoutProps, Zoom } from "@/features/board/layout-props";
import { Button } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { useCommands } from "@/ui/keyboard/commands";
import { EmptyState, Skeleton } from "@/ui/layout/states";
import { Arrows } from "./Arrows";
import { DatesFrame } from "./DatesFrame";
import { DayComposer } from "./DayComposer";
import { datesOnDrop, useDateDrag } from "./date-drag";
import { dayName, rangeName } from "./date-words";
import { useDependencies } from "./dependencies";
import { useFocus } from "./focus";
import { add, extentIn, onlyDay, rangeAround, zooms } from "./periods";
import { TimelineRow } from "./TimelineRow";
import { Grid, Scale } from "./TimelineScale";
import { Tray } from "./Tray";
import { useRows } from "./use-rows";
import "./timeline.css";

const zoomOptions = (Object.keys(zoomNames) as Zoom[]).map((value) => ({ value, name: zoomNames[value] }));

/** A row for each card whose dates touch the range, in the order that they begin. */
export function Timeline({ view, period, onPeriod, onOpenCard }: LayoutProps) {
  const { board } = view;
  const { date = board.today, zoom = "weeks" } = period;
  const range = useMemo(() => rangeAround(date, zoom), [date, zoom]);
  const moved = useFocus((focus) => focus.moved);
  const dated = useDatedView(view, timelineSource, range, moved);
  const listed = dated.lists?.get(timelineListId)?.cards;
  const more = dated.moreOf(timelineListId);

  // A bar follows the pointer, but its row stays where it is until the drop.
  const drag = useDateDrag();
  const cards = useMemo(
    () =>
      (listed ?? []).map((card) => {
        const dates = datesOnDrop(card, drag);
        return dates ? { ...card, ...dates } : card;
      }),
    [listed, drag],
  );

  const scroller = useRef<HTMLElement>(null);
  const { rows, kept, first, last, scrolling, height } = useRows(cards, scroller);
  const dependencies = useDependencies(board.id, cards, first);

  useEffect(() => {
    const width = scroller.current?.querySelector(".timeline-grid")?.clientWidth ?? 0;
    scroller.current?.scrollTo({ top: 0, left: (extentIn(range, onlyDay(date)).left - 0.05) * width });
  }, [range, date]);

  const [adding, setAdding] = useState(false);
  const close = () => setAdding(false);
  const dueDate = overlaps(range, onlyDay(board.today)) ? board.today : date;
  const editable = canEdit(board) && board.columns.length > 0;
  useCommands(editable ? [{ name: "Add a card", icon: Plus, shortcut: "add", run: () => setAdding(true) }] : []);

  return (
    <DatesFrame
      view={view}
      title={rangeName(range)}
      dated={dated}
      onOpenCard={onOpenCard}
      onGoTo={(to) => onPeriod({ date: to })}
      step={(direction) => add(zooms[zoom].unit, date, direction * zooms[zoom].step)}
      whereToSee={(dates) => {
        const span = spanOf(dates);
        return span && !overlaps(span, range) ? span.from : undefined;
      }}
      controls={
        <>
          <Select label="Zoom" options={zoomOptions} value={zoom} onChange={(to) => onPeriod({ zoom: to })} />
          {editable && (
            <Button variant="ghost" icon={Plus} aria-label="Add card" onPress={() => setAdding(true)}>
              <span className="wide-only">Add card</span>
            </Button>
          )}
        </>
      }
      tray={
        adding && editable
          ? {
              close,
              draw: (tray) => (
                <Tray {...tray} title={`Due ${dayName(dueDate)}`} cards={[]} more={null} empty={null} onClose={close}>
                  <DayComposer {...tray} date={dueDate} spec={view.spec} onClose={close} />
                </Tray>
              ),
            }
          : undefined
      }
    >
      <section ref={scroller} className="timeline" aria-label="Timeline" aria-busy={dated.loading} data-scrolls="xy">
        <div className="timeline-sheet">
          <Scale range={range} zoom={zoom} today={board.today} />
          <div className="timeline-body">
            <Grid range={range} zoom={zoom} today={board.today} target={drag.grip?.part ? undefined : drag.to} />
            <Arrows range={range} dependencies={dependencies} first={first} last={last} height={height} />
            <ul className="date-rows" style={{ height }} data-stops>
              {rows.map(({ card, index }) => (
                <TimelineRow
                  key={card.id}
                  card={card}
                  board={board}
                  range={range}
                  index={index}
                  count={more ? -1 : cards.length}
                  blockers={dependencies.filter(({ blocked }) => blocked.card.id === card.id)}
                  tabStop={index === (kept < 0 ? first : kept)}
                  inSight={!scrolling && index >= first && index <= last}
                  onOpenCard={onOpenCard}
                />
              ))}
            </ul>
            {more && <NextPage key={more.cursor} load={more.load} scroller={scroller} />}
            {cards.length === 0 && dated.loading && <Skeleton />}
            {cards.length === 0 && !dated.loading && !more && (
              <EmptyState icon={ChartNoAxesGantt} title="Nothing on these dates">
                A card is here from its start date to its due date.
              </EmptyState>
            )}
          </div>
        </div>
      </section>
    </DatesFrame>
  );
}
