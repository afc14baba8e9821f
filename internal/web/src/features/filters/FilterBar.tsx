import { CalendarDays, Rows3, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { ShownView } from "@/api/cache/pending";
import { hasFilters, sumOf } from "@/api/cache/view";
import { isReversed } from "@/api/filter";
import type { Board, CustomField, ViewSpec } from "@/api/types";
import { dueFilterNames, laneKindNames, sortNames } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { counted, formatCount } from "@/ui/display/format";
import { useCommands } from "@/ui/keyboard/commands";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";
import { ChoiceMenu } from "./ChoiceMenu";
import { makesLanes, noFilters } from "./filters";
import { MoreFilters } from "./MoreFilters";
import { SortMenu } from "./SortMenu";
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
  /** Whether it follows the sort. */
  hasSort: boolean;
  /** More controls, at the far end. */
  children?: ReactNode;
}

const Conditions = onDemand(async () => (await import("./Conditions")).Conditions, NotFetched);

const tagKinds = ["assignee", "label", "parent"] as const;

const namesOf = (fields: CustomField[]) => Object.fromEntries(fields.map(({ id, name }) => [`field:${id}`, name]));

export function FilterBar({ view, chosen, onChange, hasLanes, hasSort, children }: Props) {
  const { board } = view;
  const filtered = hasFilters(chosen);
  const all = counted(sumOf(view.totals), "card");

  return (
    <search className="filter-bar" aria-label="Filters">
      <TextFilter value={chosen.q ?? ""} onChange={(q) => onChange({ q })} />
      <FilterMenus board={board} chosen={chosen} onChange={onChange} />
      <span className="filter-count" role="status" aria-live={filtered ? "polite" : "off"}>
        {hasFilters(view.spec) ? `${formatCount(sumOf(view.counts.byColumn))} of ${all}` : all}
      </span>
      <OrderMenus {...{ board, hasSort, hasLanes, onChange }} sort={chosen.sort} lanes={chosen.lanes} />
      {children}
    </search>
  );
}

type MenuProps = Pick<Props, "onChange"> & { board: Board };

/** The menus are apart from the count, which changes with the cards. */
const FilterMenus = memo(function FilterMenus({ board, chosen, onChange }: MenuProps & Pick<Props, "chosen">) {
  const filtered = hasFilters(chosen);
  const clear = () => onChange(noFilters);
  useCommands([{ name: "Clear the filters", icon: X, when: () => filtered, run: clear }]);
  return (
    <>
      {tagKinds.map((kind) => (
        <TagFilter
          key={kind}
          board={board}
          kind={kind}
          values={chosen[kind] ?? []}
          reversed={isReversed(chosen, kind)}
          onChange={(values) => onChange({ [kind]: values })}
        />
      ))}
      <ChoiceMenu
        label="Due"
        icon={CalendarDays}
        unset="Any time"
        names={dueFilterNames}
        value={chosen.due}
        reversed={isReversed(chosen, "due")}
        onChange={(due) => onChange({ due })}
      />
      <MoreFilters board={board} filters={chosen} inBar={[...tagKinds, "due"]} onChange={onChange}>
        {(form) => <Conditions board={board} {...form} />}
      </MoreFilters>
      {filtered && (
        <Button variant="ghost" icon={X} className="filter-reset" aria-label="Clear filters" onPress={clear}>
          Clear
        </Button>
      )}
    </>
  );
});

type OrderProps = MenuProps & Pick<Props, "hasSort" | "hasLanes"> & Pick<ViewSpec, "sort" | "lanes">;

const OrderMenus = memo(function OrderMenus({ board, sort, lanes, hasSort, hasLanes, onChange }: OrderProps) {
  return (
    <>
      {hasSort && (
        <SortMenu
          names={{ ...sortNames, ...namesOf(board.fields) }}
          usual="manual"
          sort={sort}
          note="By hand, a card stays where you drop it. In the other sorts, dragging only changes its column or lane."
          onChange={(sort) => onChange({ sort })}
        />
      )}
      {hasLanes && (
        <ChoiceMenu
          label="Swimlanes"
          icon={Rows3}
          unset="None"
          names={{ ...laneKindNames, ...namesOf(board.fields.filter(makesLanes)) } as Record<string, string>}
          value={lanes}
          onChange={(lanes) => onChange({ lanes, collapsed: undefined })}
        />
      )}
    </>
  );
});
