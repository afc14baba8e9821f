import type { Board } from "@/api/types";
import { Select } from "@/ui/controls/Select";
import { addDays } from "@/ui/display/plain-date";
import { DateBox } from "./DateBox";
import { type FlowSearch, firstDayOf, ranges, usualRange } from "./search";

interface Props {
  board: Board;
  search: FlowSearch;
  onChange(change: FlowSearch): void;
}

/** The value of the choices "any" and "custom". No id or range is 0. */
const none = 0;

export function Filters({ board, search, onChange }: Props) {
  const custom = Boolean(search.from ?? search.to);
  const days = search.days ?? usualRange;
  const chooseRange = (range: number) =>
    onChange(
      range === none
        ? { days: undefined, from: addDays(board.today, 1 - days), to: board.today }
        : { days: range, from: undefined, to: undefined },
    );
  const anyOf = (name: string, things: { id: number; name: string }[]) => [
    { value: none, name },
    ...things.map((thing) => ({ value: thing.id, name: thing.name })),
  ];

  return (
    <div className="flow-filters">
      <Select
        label="Range"
        variant="secondary"
        value={custom ? none : days}
        options={[
          ...ranges.map((range) => ({ value: range, name: `Last ${range} days` })),
          { value: none, name: "Custom" },
        ]}
        onChange={chooseRange}
      />
      {custom && (
        <div className="flow-dates">
          <DateBox
            label="First day"
            value={firstDayOf(search, board.today)}
            max={board.today}
            onChange={(from) => onChange({ from })}
          />
          <DateBox
            label="Last day"
            value={search.to ?? board.today}
            max={board.today}
            onChange={(to) => onChange({ to })}
          />
        </div>
      )}
      <Select
        label="Label"
        variant="secondary"
        value={search.labelled ?? none}
        options={anyOf("Any label", board.labels)}
        onChange={(label) => onChange({ labelled: label || undefined })}
      />
      <Select
        label="Assignee"
        variant="secondary"
        value={search.assigned ?? none}
        options={anyOf("Anyone", board.members)}
        onChange={(assignee) => onChange({ assigned: assignee || undefined })}
      />
      <span className="faint wide-only">Days in {board.time_zone.replaceAll("_", " ")}</span>
    </div>
  );
}
