import { useQuery } from "@tanstack/react-query";
import type { ShownView } from "@/api/cache/pending";
import { filtersOf } from "@/api/filter";
import { flowQuery } from "@/api/flow";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Loaded } from "@/ui/layout/states";
import { Aging } from "./Aging";
import { Arrivals } from "./Arrivals";
import { BlockedTime } from "./BlockedTime";
import { BurnUp } from "./BurnUp";
import { CumulativeFlow } from "./CumulativeFlow";
import { CycleTimes } from "./CycleTimes";
import { Efficiency } from "./Efficiency";
import { HowManyForecast, WhenForecast } from "./Forecasts";
import { RangePicker } from "./RangePicker";
import { Summary } from "./Summary";
import { type FlowSearch, rangeOf } from "./search";
import { Throughput } from "./Throughput";
import { TimeInColumn } from "./TimeInColumn";
import "./flow.css";

interface Props {
  view: ShownView;
  search: FlowSearch;
  onChange(change: FlowSearch): void;
  onOpenCard(id: number): void;
}

export function FlowPage({ view, search, onChange, onOpenCard }: Props) {
  const { board } = view;
  // The view's filters are those of the URL, once the server has accepted them.
  const query = useQuery(flowQuery(view, { ...filtersOf(view.spec), ...rangeOf(search, board.today) }, search.compare));
  return (
    <div className="flow-page">
      <div className="flow-filters">
        <RangePicker board={board} search={search} onChange={onChange} />
        <Checkbox
          label="Compare with the previous period"
          checked={Boolean(search.compare)}
          onChange={(compare) => onChange({ compare: compare || undefined })}
        />
        <span className="faint wide-only">Days in {board.time_zone.replaceAll("_", " ")}</span>
      </div>
      <Loaded query={query}>
        {(flow) => (
          <div className="flow-panels" aria-busy={query.isPlaceholderData}>
            <Summary flow={flow} compared={Boolean(search.compare) && !query.isPlaceholderData} />
            <CycleTimes flow={flow} onOpenCard={onOpenCard} />
            <Aging flow={flow} onOpenCard={onOpenCard} />
            <TimeInColumn flow={flow} />
            <Efficiency flow={flow} />
            <BlockedTime flow={flow} />
            <CumulativeFlow flow={flow} />
            <Throughput
              flow={flow}
              reading="Each bar is the cards finished on one day. The forecasts draw from these days, empty ones included."
            />
            <Arrivals flow={flow} />
            <BurnUp board={board} flow={flow} />
            <WhenForecast board={board} flow={flow} />
            <HowManyForecast board={board} flow={flow} />
          </div>
        )}
      </Loaded>
    </div>
  );
}
