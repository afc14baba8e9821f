import { CalendarDays, CircleDot, SignalHigh, X } from "lucide-react";
import { isReversed } from "@/api/filter";
import type { Person, ViewSettings } from "@/api/types";
import { dueFilterNames, sortNames, stateFilterNames } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { priorities } from "@/ui/display/Priority";
import { ChoiceMenu } from "./ChoiceMenu";
import { Conditions } from "./Conditions";
import { BoardsFilter, LabelNameFilter, PeopleFilter, TickFilter } from "./FiltersAcrossBoards";
import { MoreFilters } from "./MoreFilters";
import { SortMenu } from "./SortMenu";
import { TextFilter } from "./TextFilter";
import "./filters.css";

interface Props {
  chosen: ViewSettings;
  /** Those whom the filter names, among others. */
  people: Map<number, Person>;
  onChange(part: ViewSettings): void;
}

const sortsAcrossBoards = Object.fromEntries(
  Object.entries(sortNames).filter(([sort]) => !["manual", "start", "estimate", "key"].includes(sort)),
);

const priorityOptions = [
  ...priorities.map(({ value, name, icon: Icon }) => ({ value, name, mark: <Icon /> })),
  { value: "none", name: "No priority" } as const,
];

export function AllCardsFilters({ chosen, people, onChange }: Props) {
  const { sort, ...filters } = chosen;
  const reversed = (name: string) => isReversed(chosen, name);
  function controlFor(name: string, values: string[], change: (values: string[]) => void) {
    if (name === "assignee") return <PeopleFilter values={values} known={people} onChange={change} />;
    if (name === "label_name") return <LabelNameFilter chosen={{ ...chosen, label_name: values }} onChange={change} />;
  }
  const clear = () => onChange(Object.fromEntries(Object.keys(filters).map((name) => [name, undefined])));
  return (
    <search className="filter-bar" aria-label="Filters">
      <TextFilter value={chosen.q ?? ""} onChange={(q) => onChange({ q })} />
      <BoardsFilter chosen={chosen} onChange={onChange} />
      <PeopleFilter
        values={chosen.assignee}
        known={people}
        reversed={reversed("assignee")}
        onChange={(assignee) => onChange({ assignee })}
      />
      <ChoiceMenu
        label="Due"
        icon={CalendarDays}
        unset="Any time"
        names={dueFilterNames}
        value={chosen.due}
        reversed={reversed("due")}
        onChange={(due) => onChange({ due })}
      />
      <TickFilter
        label="Priority"
        icon={SignalHigh}
        options={priorityOptions}
        values={chosen.priority}
        reversed={reversed("priority")}
        onChange={(priority) => onChange({ priority })}
      />
      <LabelNameFilter
        chosen={chosen}
        reversed={reversed("label_name")}
        onChange={(label_name) => onChange({ label_name })}
      />
      <ChoiceMenu
        label="State"
        icon={CircleDot}
        unset="Open or finished"
        names={stateFilterNames}
        value={chosen.state}
        reversed={reversed("state")}
        onChange={(state) => onChange({ state })}
      />
      <MoreFilters filters={chosen} inBar={["assignee", "due", "priority", "label_name", "state"]} onChange={onChange}>
        {(form) => <Conditions {...form} controlFor={controlFor} />}
      </MoreFilters>
      {Object.values(filters).some(Boolean) && (
        <Button variant="ghost" icon={X} className="filter-reset" aria-label="Clear filters" onPress={clear}>
          Clear
        </Button>
      )}
      <span className="filter-count" />
      <SortMenu names={sortsAcrossBoards} usual="due" sort={sort} onChange={(sort) => onChange({ sort })} />
    </search>
  );
}
