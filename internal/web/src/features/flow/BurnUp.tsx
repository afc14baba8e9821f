import * as Plot from "@observablehq/plot";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { useEffect, useMemo, useRef } from "react";
import { api } from "@/api/client";
import { namesInUse } from "@/api/filter";
import type { FilteredFlow, Flow, FlowFilter } from "@/api/flow";
import { hasStatus, unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { components } from "@/api/schema.gen";
import type { Board } from "@/api/types";
import { counted, formatCount } from "@/ui/display/format";
import { daysBetween, formatDate, instantOf } from "@/ui/display/plain-date";
import { Skeleton } from "@/ui/layout/states";
import { Chart } from "./Chart";
import { Legend } from "./Legend";
import { accent, baseUnder, countScale, dayScale, tip } from "./marks";
import { Panel } from "./Panel";
import { DateOdds, mainConfidence } from "./Stats";

type Figures = Flow["burn_up"] & { days: string[]; today: string; hidden_cards?: number };

const colors = { scope: "var(--ink-faint)", done: "var(--success)", forecast: accent };
const legend = [
  { name: "All cards", color: colors.scope },
  { name: "Done", color: colors.done },
  { name: "Forecast", color: colors.forecast },
];

/** The parent that a filter names, if it asks for nothing else. */
function onlyParent(filter: FlowFilter): number | undefined {
  const isAlone = namesInUse(filter).length === 1 && filter.parent?.length === 1 && !filter.not;
  return (isAlone && Number(filter.parent?.[0])) || undefined;
}

/** The forecast starts from today, and one that is far off would squeeze the past out of sight. */
function drawnOdds({ days, today, odds }: Figures) {
  const farthest = Math.max(60, 3 * days.length);
  return odds.flatMap(({ confidence, date }) =>
    date && days.at(-1) === today && daysBetween(today, date) <= farthest ? [{ confidence, date }] : [],
  );
}

function draw(figures: Figures, width: number): Plot.PlotOptions {
  const { scope, done, today } = figures;
  const days = figures.days.map((date, i) => ({ date, at: instantOf(date, 0.5), scope: scope[i], done: done[i] }));
  const odds = drawnOdds(figures);
  const [top = 0, doneNow] = [scope.at(-1), done.at(-1)];
  const base = baseUnder(done[0] ?? 0, top);
  const ahead = { x1: () => instantOf(today, 0.5), x2: ({ date }: { date: string }) => instantOf(date, 0.5), y2: top };
  const describe = (day: (typeof days)[number]) =>
    `${formatDate(day.date)}\n${formatCount(day.done ?? 0)} of ${counted(day.scope ?? 0, "card")} done`;
  return {
    marginLeft: top > 9999 ? 56 : 40,
    marginRight: 8,
    x: dayScale([...figures.days, ...odds.map(({ date }) => date)], width),
    y: { ...countScale("Cards"), zero: false, nice: false, ticks: Math.min(5, top), domain: [base, top] },
    marks: [
      Plot.areaY(days, { x: "at", y1: base, y2: "done", fill: colors.done, fillOpacity: 0.15 }),
      Plot.line(days, { x: "at", y: "scope", stroke: colors.scope }),
      Plot.line(days, { x: "at", y: "done", stroke: colors.done, strokeWidth: 2 }),
      Plot.link(odds.slice(-1), { ...ahead, y1: top, stroke: colors.scope, strokeDasharray: "4 4" }),
      Plot.link(odds, {
        ...ahead,
        y1: doneNow,
        stroke: colors.forecast,
        strokeDasharray: "4 4",
        strokeWidth: ({ confidence }) => (confidence === mainConfidence ? 2 : 0.75),
      }),
      Plot.ruleX(days, Plot.pointerX({ x: "at", stroke: "var(--ink)" })),
      Plot.tip(days, Plot.pointerX({ x: "at", ...tip, title: describe })),
    ],
  };
}

function noteOn({ remaining, odds, hidden_cards }: Figures): string {
  return [
    remaining === 0 ? "Nothing is left to do." : `${counted(remaining, "card")} to go, if no more are added.`,
    remaining > 0 && odds.length === 0 && "A forecast needs 5 finished cards and 7 days.",
    hidden_cards && `Left out: ${counted(hidden_cards, "unfinished card")} on boards that you cannot see.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Null if the reader cannot see the parent. */
function useTreeBurnUp(id: number | undefined, { filter: { from, to }, rev }: FilteredFlow) {
  return useQuery<components["schemas"]["CardBurnUp"] | null>({
    queryKey: [...keys.card(id ?? 0), "burn-up", from, to, rev],
    queryFn: ({ signal }) =>
      unwrap(
        api.GET("/api/v1/cards/{id}/burn-up", { params: { path: { id: id ?? 0 }, query: { from, to } }, signal }),
      ).catch((error) => (hasStatus(error, 404) ? null : Promise.reject(error))),
    enabled: id !== undefined,
    placeholderData: keepPreviousData,
  });
}

export function BurnUp({ board: { today }, flow }: { board: Board; flow: FilteredFlow }) {
  const parentId = onlyParent(flow.filter);
  const { data: tree, error } = useTreeBurnUp(parentId, flow);
  const isTree = parentId !== undefined && tree !== null;
  const figures = useMemo<Figures | undefined>(
    () => (isTree ? tree && { ...tree, today } : { ...flow.burn_up, days: flow.days, today }),
    [isTree, tree, flow, today],
  );

  const frame = useRef<HTMLElement>(null);
  const isSought = useLocation({ select: ({ hash }) => hash === "burn-up" }) && Boolean(figures);
  useEffect(() => {
    if (isSought) frame.current?.scrollIntoView();
  }, [isSought]);

  return (
    <Panel
      ref={frame}
      title="Burn-up"
      reading={
        isTree
          ? "All the cards under this parent, at any depth and on any of your boards. The forecast supposes that they are done next, at each board's pace."
          : "The cards that the filters choose, and those of them that are done. The forecast draws from their throughput on these days."
      }
      wide
      lacking={error?.message ?? (figures && !figures.scope.at(-1) && "There were no cards on these days.")}
      note={figures && Boolean(figures.scope.at(-1) || figures.hidden_cards) && noteOn(figures)}
      table={{
        headings: ["Day", "All cards", "Done"],
        rows: figures?.days.map((day, i) => ({ cells: [day, figures.scope[i] ?? 0, figures.done[i] ?? 0] })) ?? [],
      }}
    >
      {figures ? (
        <>
          {figures.odds.length > 0 && <DateOdds odds={figures.odds} />}
          <Chart label="All cards and those done, day by day" data={figures} draw={draw} />
          <Legend entries={drawnOdds(figures).length > 0 ? legend : legend.slice(0, -1)} />
        </>
      ) : (
        <Skeleton />
      )}
    </Panel>
  );
}
