import { ArrowDownNarrowWide, Ban, CalendarDays, CircleDot, SignalHigh, X } from "lucide-react";
import type { Person, ViewSettings } from "@/api/types";
import { blockedFilterNames, dueFilterNames, sortNames, stateFilterNames } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { priorities } from "@/ui/display/Priority";
import { ChoiceMenu } from "./ChoiceMenu";
import { BoardsFilter, LabelNameFilter, PeopleFilter, TickFilter } from "./FiltersAcrossBoards";
import { TextFilter } from "./TextFilter";
import "./filters.css";

interface Props {
  chosen: ViewSettings;
  /** Those whom the filter names, among others. */
  people: Map<number, Person>;
  onChange(part: ViewSettings): void;
}

/** The due date is the usual one, and the other two are not offered across boards. */
const sortsAcrossBoards = Object.fromEntries(
  Object.entries(sortNames).filter(([sort]) => !["due", "manual", "start"].includes(sort)),
);

const priorityOptions = [
  ...priorities.map(({ value, name, icon: Icon }) => ({ value, name, mark: <Icon /> })),
  { value: "none", name: "No priority" } as const,
];

export function AllCardsFilters({ chosen, people, onChange }: Props) {
  const { sort, ...filters } = chosen;
  const { start, not } = filters;
  const clear = () => onChange(Object.fromEntries(Object.keys(filters).map((name) => [name, undefined])));
  return (
    <search className="filter-bar" aria-label="Filters">
      <TextFilter value={chosen.q ?? ""} onChange={(q) => onChange({ q })} />
      <BoardsFilter chosen={chosen} onChange={onChange} />
      <PeopleFilter values={chosen.assignee} known={people} onChange={(assignee) => onChange({ assignee })} />
      <ChoiceMenu
        label="Due"
        icon={CalendarDays}
        unset="Any time"
        names={dueFilterNames}
        value={chosen.due}
        onChange={(due) => onChange({ due })}
      />
      <TickFilter
        label="Priority"
        icon={SignalHigh}
        options={priorityOptions}
        values={chosen.priority}
        onChange={(priority) => onChange({ priority })}
      />
      <LabelNameFilter chosen={chosen} onChange={(label_name) => onChange({ label_name })} />
      <ChoiceMenu
        label="Blocked"
        icon={Ban}
        unset="Blocked or not"
        names={blockedFilterNames}
        value={chosen.blocked}
        onChange={(blocked) => onChange({ blocked })}
      />
      <ChoiceMenu
        label="State"
        icon={CircleDot}
        unset="Open or finished"
        names={stateFilterNames}
        value={chosen.state}
        onChange={(state) => onChange({ state })}
      />
      {/* Only a link or a script sets these. */}
      {start && <Removable name={`Start: ${start}`} onRemove={() => onChange({ start: undefined })} />}
      {not && <Removable name={`Reversed: ${not.join(", ")}`} onRemove={() => onChange({ not: undefined })} />}
      {Object.values(filters).some(Boolean) && (
        <Button variant="ghost" icon={X} className="filter-reset" aria-label="Clear filters" onPress={clear}>
          Clear
        </Button>
      )}
      <span className="filter-count" />
      <ChoiceMenu
        label="Sort"
        icon={ArrowDownNarrowWide}
        unset="Due date"
        names={sortsAcrossBoards}
        value={sort}
        onChange={(sort) => onChange({ sort })}
      />
    </search>
  );
}

const Removable = ({ name, onRemove }: { name: string; onRemove(): void }) => (
  <Button variant="ghost" icon={X} className="filter-button" data-set onPress={onRemove}>
    {name}
  </Button>
);
