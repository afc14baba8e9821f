import { useQuery } from "@tanstack/react-query";
import type { ShownView } from "@/api/cache/pending";
import { flowQuery } from "@/api/flow";
import { Notice } from "@/ui/display/Notice";
import { Loaded } from "@/ui/layout/states";
import { Aging } from "./Aging";
import { CumulativeFlow } from "./CumulativeFlow";
import { CycleTimes } from "./CycleTimes";
import { Filters } from "./Filters";
import { HowManyForecast, WhenForecast } from "./Forecasts";
import { Summary } from "./Summary";
import { type FlowSearch, filterOf, withoutMissing } from "./search";
import { Throughput } from "./Throughput";
import { TimeInColumn } from "./TimeInColumn";
import "./flow.css";

interface Props {
  view: ShownView;
  search: FlowSearch;
  onFilter(change: FlowSearch): void;
  onOpenCard(id: number): void;
}

export function FlowPage({ view, search: asked, onFilter, onOpenCard }: Props) {
  const { board } = view;
  const search = withoutMissing(asked, board);
  const query = useQuery(flowQuery(view, filterOf(search, board.today)));
  return (
    <div className="flow-page">
      <Filters board={board} search={search} onChange={(change) => onFilter({ ...search, ...change })} />
      {search.labelled !== asked.labelled && (
        <Notice tone="warning">The label in this filter has been deleted, so the figures are for any label.</Notice>
      )}
      {search.assigned !== asked.assigned && (
        <Notice tone="warning">The person in this filter is no longer a member, so the figures are for anyone.</Notice>
      )}
      <Loaded query={query}>
        {(flow) => (
          <div className="flow-panels" aria-busy={query.isPlaceholderData}>
            <Summary flow={flow} />
            <CycleTimes flow={flow} onOpenCard={onOpenCard} />
            <Aging flow={flow} onOpenCard={onOpenCard} />
            <TimeInColumn flow={flow} />
            <CumulativeFlow flow={flow} />
            <Throughput flow={flow} />
            <WhenForecast board={board} flow={flow} />
            <HowManyForecast board={board} flow={flow} />
          </div>
        )}
      </Loaded>
    </div>
  );
}
