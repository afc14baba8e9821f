import * as Plot from "@observablehq/plot";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type FilteredFlow, type Forecast, forecastQuery } from "@/api/flow";
import type { Board } from "@/api/types";
import { useDebounced } from "@/ui/controls/use-debounced";
import { counted, formatCount } from "@/ui/display/format";
import { addDays, formatDate, instantOf, isDate } from "@/ui/display/plain-date";
import { Skeleton } from "@/ui/layout/states";
import { Chart } from "./Chart";
import { accent, dayScale, tip, wholeNumbers } from "./marks";
import { Panel } from "./Panel";
import { DateOdds, mainConfidence, Stats } from "./Stats";

type When = NonNullable<Forecast["when"]>;
type HowMany = NonNullable<Forecast["how_many"]>;

interface Props {
  board: Board;
  flow: FilteredFlow;
}

const mostCards = 1_000_000;
const histogram = { height: 150, marginTop: 8, marginLeft: 16, marginRight: 16, y: { axis: null } };

/** Why a forecast has no answer, if it has none. */
function lackOf({ data, error }: UseQueryResult<Forecast>): string | false {
  if (error) return error.message;
  if (!data || data.when || data.how_many) return false;
  const history = `${counted(data.sample_cards, "card")} in ${counted(data.sample_days, "day")}`;
  return `Too little history: a forecast needs 5 finished cards and 7 days, and this range has ${history}.`;
}

function drawWhen({ odds, outcomes }: When, width: number): Plot.PlotOptions {
  type Outcome = When["outcomes"][number];
  const promised = odds.find(({ confidence }) => confidence === mainConfidence)?.date;
  const bar = {
    x1: ({ date }: Outcome) => instantOf(date, 0.05),
    x2: ({ date }: Outcome) => instantOf(date, 0.95),
    y: "trials",
  };
  const describe = ({ date, trials }: Outcome) => `${formatDate(date)}\n${counted(trials, "trial")}`;
  return {
    ...histogram,
    x: dayScale(
      outcomes.map(({ date }) => date),
      width,
    ),
    marks: [
      Plot.rectY(outcomes, {
        ...bar,
        fill: ({ date }) => (!promised || date <= promised ? accent : "var(--line-strong)"),
      }),
      Plot.tip(outcomes, Plot.pointerX({ ...bar, ...tip, title: describe })),
    ],
  };
}

export function WhenForecast({ board, flow }: Props) {
  const [typed, setTyped] = useState("10");
  const cards = Number(useDebounced(typed));
  const valid = Number.isInteger(cards) && cards >= 1 && cards <= mostCards;
  const query = useQuery({ ...forecastQuery(board.id, flow, { cards }), enabled: valid });
  const when = query.data?.when;
  return (
    <Panel
      title="When will they be done?"
      reading="10,000 trials replay past days at random, starting tomorrow. The coloured bars are the 85% that finished soonest."
      controls={
        <label className="flow-question">
          Cards to finish
          <input
            className="input"
            type="number"
            min={1}
            max={mostCards}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
      }
      lacking={valid ? lackOf(query) : `Give a whole number of cards, up to ${formatCount(mostCards)}.`}
      table={{
        headings: ["Done on", "Trials"],
        rows: when?.outcomes.map(({ date, trials }) => ({ cells: [date, trials] })) ?? [],
      }}
    >
      {when ? <DateOdds odds={when.odds} /> : <Skeleton />}
      {when && when.outcomes.length > 0 && (
        <Chart label="Trials by the day they finished" data={when} draw={drawWhen} />
      )}
    </Panel>
  );
}

function drawHowMany({ odds, outcomes }: HowMany): Plot.PlotOptions {
  type Outcome = HowMany["outcomes"][number];
  const promised = odds.find(({ confidence }) => confidence === mainConfidence)?.cards ?? 0;
  const bar = { x1: ({ cards }: Outcome) => cards - 0.45, x2: ({ cards }: Outcome) => cards + 0.45, y: "trials" };
  const describe = ({ cards, trials }: Outcome) => `${counted(cards, "card")}\n${counted(trials, "trial")}`;
  return {
    ...histogram,
    x: { tickSize: 0, tickPadding: 8, tickFormat: wholeNumbers, label: null },
    marks: [
      Plot.rectY(outcomes, { ...bar, fill: ({ cards }) => (cards >= promised ? accent : "var(--line-strong)") }),
      Plot.tip(outcomes, Plot.pointerX({ ...bar, ...tip, title: describe })),
    ],
  };
}

export function HowManyForecast({ board, flow }: Props) {
  const [typed, setTyped] = useState(addDays(board.today, 30));
  const by = useDebounced(typed);
  const valid = isDate(by) && by > board.today;
  const query = useQuery({ ...forecastQuery(board.id, flow, { by }), enabled: valid });
  const howMany = query.data?.how_many;
  return (
    <Panel
      title="How many by then?"
      reading="The same trials, stopped at a date. The coloured bars are the 85% that finished the most cards."
      controls={
        <label className="flow-question">
          By the end of
          <input
            className="input"
            type="date"
            min={addDays(board.today, 1)}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
      }
      lacking={valid ? lackOf(query) : "Choose a day after today."}
      table={{
        headings: ["Cards", "Trials"],
        rows: howMany?.outcomes.map(({ cards, trials }) => ({ cells: [cards, trials] })) ?? [],
      }}
    >
      {howMany ? (
        <>
          <Stats
            stats={howMany.odds.map(({ confidence, cards }) => ({
              name: `${confidence}% sure of`,
              value: counted(cards, "card"),
              main: confidence === mainConfidence,
            }))}
          />
          <Chart label="Trials by the cards they finished" data={howMany} draw={drawHowMany} />
        </>
      ) : (
        <Skeleton />
      )}
    </Panel>
  );
}
