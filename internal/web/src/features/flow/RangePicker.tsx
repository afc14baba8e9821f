import type { Board } from "@/api/types";
import { Select } from "@/ui/controls/Select";
import { addDays } from "@/ui/display/plain-date";
import { DateBox } from "./DateBox";
import { type RangeSearch, rangeOf, ranges, usualRange } from "./search";

interface Props {
  board: Board;
  search: RangeSearch;
  onChange(change: RangeSearch): void;
}

/** The value of the choice "Custom". */
const none = 0;

export function RangePicker({ board, search, onChange }: Props) {
  const custom = Boolean(search.from ?? search.to);
  const days = search.days ?? usualRange;
  const chooseRange = (range: number) =>
    onChange(
      range === none
        ? { days: undefined, from: addDays(board.today, 1 - days), to: board.today }
        : { days: range, from: undefined, to: undefined },
    );

  return (
    <>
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
            value={rangeOf(search, board.today).from}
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
    </>
  );
}
