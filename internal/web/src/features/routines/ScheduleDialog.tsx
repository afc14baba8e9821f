import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { changedParts } from "@/api/changed-parts";
import type { Board, CardTemplate } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Notice } from "@/ui/display/Notice";
import { Dialog } from "@/ui/overlays/Dialog";
import { optionsOf } from "@/ui/overlays/Menu";
import { Choice } from "./Choice";
import { createSchedule, datesQuery, editSchedule, type Schedule, type Timing } from "./schedules";
import { dateInWords, timingInWords, units, weekdays } from "./wording";

const frequencies = optionsOf<Timing["frequency"]>({
  daily: "Daily",
  weekly: "Weekly",
  monthly: "Monthly",
  yearly: "Yearly",
  after_done: "After the last is finished",
});

interface Props {
  board: Board;
  templates: CardTemplate[];
  /** Absent for a new one. */
  schedule?: Schedule;
  onClose(): void;
}

const byName = (things: { id: number; name: string }[]) => things.map(({ id, name }) => ({ value: id, name }));

function timingOf(schedule: Schedule | undefined, today: string): Timing {
  const { frequency = "weekly", every = 1, starts_on = today, weekdays: chosen = [] } = schedule ?? {};
  const days = chosen.length > 0 ? chosen : [new Date(starts_on).getUTCDay() || 7];
  return {
    frequency,
    every,
    starts_on,
    weekdays: weekdays.flatMap(({ value }) => (days.includes(value) ? value : [])),
  };
}

export function ScheduleDialog({ board, templates, schedule, onClose }: Props) {
  const [template_id, setTemplateId] = useState((schedule ? schedule.template_id : templates.at(-1)?.id) ?? 0);
  const [column_id, setColumnId] = useState(schedule?.column_id ?? board.columns[0]?.id ?? 0);
  const [timing, setTiming] = useState(() => timingOf(schedule, board.today));
  const change = (part: Partial<Timing>) => setTiming({ ...timing, ...part });
  const lacksDays = timing.frequency === "weekly" && timing.weekdays.length === 0;

  async function save() {
    if (lacksDays) throw new Error("Choose at least one day of the week.");
    const body = {
      ...timing,
      weekdays: timing.frequency === "weekly" ? timing.weekdays : undefined,
      template_id,
      column_id,
    };
    await (schedule ? editSchedule(schedule.id, changedParts(schedule, body)) : createSchedule(board.id, body));
    onClose();
  }

  return (
    <Dialog title={schedule ? "Edit recurring card" : "New recurring card"} onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <div className="routine-fields">
          <Choice label="Template" options={byName(templates)} value={template_id} onChange={setTemplateId} />
          <Choice label="Column" options={byName(board.columns)} value={column_id} onChange={setColumnId} />
        </div>
        <Choice
          label="Repeats"
          options={frequencies}
          value={timing.frequency}
          onChange={(frequency) => change({ frequency })}
        />
        {timing.frequency === "weekly" && <Weekdays chosen={timing.weekdays} onChange={change} />}
        <div className="routine-fields">
          <Field
            label={timing.frequency === "after_done" ? "Days after" : `Every how many ${units[timing.frequency]}s`}
            name="every"
            type="number"
            required
            min={1}
            max={365}
            defaultValue={timing.every}
            onChange={({ target }) => target.validity.valid && change({ every: target.valueAsNumber })}
          />
          <Field
            label="Starts on"
            name="starts_on"
            type="date"
            required
            min="1900-01-01"
            max="2999-12-31"
            defaultValue={timing.starts_on}
            onChange={({ target }) => target.validity.valid && change({ starts_on: target.value })}
          />
        </div>
        {!lacksDays && <NextDates board={board} timing={timing} scheduleId={schedule?.id} />}
      </Form>
    </Dialog>
  );
}

function Weekdays({ chosen, onChange }: { chosen: Timing["weekdays"]; onChange(part: Partial<Timing>): void }) {
  return (
    <fieldset className="field">
      <legend>On</legend>
      <div className="weekdays">
        {weekdays.map(({ value, name }) => (
          <label key={value}>
            <input
              type="checkbox"
              aria-label={name}
              checked={chosen.includes(value)}
              onChange={({ target }) =>
                onChange({ weekdays: target.checked ? [...chosen, value] : chosen.filter((day) => day !== value) })
              }
            />
            {name.slice(0, 3)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function NextDates({ board, timing, scheduleId }: { board: Board; timing: Timing; scheduleId?: number }) {
  const { data: dates, error } = useQuery(datesQuery(board.id, timing, scheduleId));
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return (
    <div className="next-dates" role="status">
      <p>{timingInWords(timing)}.</p>
      <ol aria-label="Next dates">
        {dates?.map((date) => (
          <li key={date}>
            {dateInWords(date)}
            {date <= board.today && " (at once)"}
          </li>
        ))}
      </ol>
      <small className="faint">Each card is added as its day begins in {board.time_zone.replaceAll("_", " ")}.</small>
    </div>
  );
}
