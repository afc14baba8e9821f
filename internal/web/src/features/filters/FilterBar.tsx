import { ArrowDownNarrowWide, CalendarDays, Rows3, X } from "lucide-react";
import type { ReactNode } from "react";
import type { ShownView } from "@/api/cache/pending";
import { hasFilters, sumOf } from "@/api/cache/view";
import type { ViewSpec } from "@/api/types";
import { dueFilterNames, laneKindNames, sortNames } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { counted, formatCount } from "@/ui/display/format";
import { useCommands } from "@/ui/keyboard/commands";
import { ChoiceMenu } from "./ChoiceMenu";
import { noFilters } from "./filters";
import { TagFilter } from "./TagFilter";
import { TextFilter } from "./TextFilter";
import "./filters.css";

interface Props {
  view: ShownView;
  /** What the URL asks for, which the view is behind while it loads. */
  chosen: ViewSpec;
  onChange(part: ViewSpec & { collapsed?: undefined }): void;
  /** Whether the layout can be grouped into swimlanes. */
  hasLanes: boolean;
  /** More controls, at the far end. */
  children?: ReactNode;
}

const { manual: byHand, ...otherSorts } = sortNames;

export function FilterBar({ view, chosen, onChange, hasLanes, children }: Props) {
  const filtered = hasFilters(chosen);
  const clear = () => onChange(noFilters);
  useCommands([{ name: "Clear the filters", icon: X, when: () => filtered, run: clear }]);
  const all = counted(sumOf(view.totals), "card");

  return (
    <search className="filter-bar" aria-label="Filters">
      <TextFilter value={chosen.q ?? ""} onChange={(q) => onChange({ q })} />
      {(["assignee", "label", "parent"] as const).map((kind) => (
        <TagFilter
          key={kind}
          board={view.board}
          kind={kind}
          values={chosen[kind] ?? []}
          onChange={(values) => onChange({ [kind]: values })}
        />
      ))}
      <ChoiceMenu
        label="Due"
        icon={CalendarDays}
        unset="Any time"
        names={dueFilterNames}
        value={chosen.due}
        onChange={(due) => onChange({ due })}
      />
      {filtered && (
        <Button variant="ghost" icon={X} className="filter-reset" aria-label="Clear filters" onPress={clear}>
          Clear
        </Button>
      )}
      <span className="filter-count" role="status" aria-live={filtered ? "polite" : "off"}>
        {hasFilters(view.spec) ? `${formatCount(sumOf(view.counts.byColumn))} of ${all}` : all}
      </span>
      <ChoiceMenu
        label="Sort"
        icon={ArrowDownNarrowWide}
        unset={byHand}
        names={otherSorts as Record<string, string>}
        value={chosen.sort === "manual" ? undefined : chosen.sort}
        note="By hand, a card stays where you drop it. In the other sorts, dragging only changes its column or lane."
        onChange={(sort) => onChange({ sort })}
      />
      {hasLanes && (
        <ChoiceMenu
          label="Swimlanes"
          icon={Rows3}
          unset="None"
          names={laneKindNames as Record<string, string>}
          value={chosen.lanes}
          onChange={(lanes) => onChange({ lanes, collapsed: undefined })}
        />
      )}
      {children}
    </search>
  );
}
