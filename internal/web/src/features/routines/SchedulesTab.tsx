import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { canEdit } from "@/api/boards";
import { templatesQuery } from "@/api/card-templates";
import { useRefreshWithBoard } from "@/api/live/digests";
import type { Board, CardTemplate } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { PausableMenu } from "@/ui/overlays/PausableMenu";
import { attempt } from "@/ui/overlays/toasts";
import { ScheduleDialog } from "./ScheduleDialog";
import { deleteSchedule, editSchedule, type Schedule, schedulesQuery } from "./schedules";
import { TemplateDialog } from "./TemplateDialog";
import { dateInWords, timingInWords } from "./wording";
import "./routines.css";

export function SchedulesTab({ board }: { board: Board }) {
  const templates = useQuery(templatesQuery(board.id));
  const schedules = useQuery(schedulesQuery(board.id));
  useRefreshWithBoard(schedulesQuery(board.id).queryKey, board.id);
  return (
    <Loaded query={templates}>
      {(templates) => (
        <Loaded query={schedules}>{(schedules) => <Schedules {...{ board, templates, schedules }} />}</Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  board: Board;
  templates: CardTemplate[];
}

function Schedules({ board, templates, schedules }: Props & { schedules: Schedule[] }) {
  const [open, setOpen] = useState<Schedule | "new" | "template">();
  const close = () => setOpen(undefined);
  return (
    <>
      {schedules.length === 0 ? (
        <p className="faint">No recurring cards yet. A schedule adds a template’s card on the days that you choose.</p>
      ) : (
        <ul className="rows" aria-label="Recurring cards">
          {schedules.map((schedule) => (
            <ScheduleRow key={schedule.id} {...{ board, templates, schedule }} onEdit={() => setOpen(schedule)} />
          ))}
        </ul>
      )}
      {canEdit(board) && (
        <Button variant="primary" icon={Plus} onPress={() => setOpen(templates.length > 0 ? "new" : "template")}>
          New recurring card
        </Button>
      )}
      {open === "template" && <TemplateDialog board={board} onSaved={() => setOpen("new")} onClose={close} />}
      {open && open !== "template" && (
        <ScheduleDialog {...{ board, templates }} schedule={open === "new" ? undefined : open} onClose={close} />
      )}
    </>
  );
}

function ScheduleRow({ board, templates, schedule, onEdit }: Props & { schedule: Schedule; onEdit(): void }) {
  const { id, paused, problem, next_dates } = schedule;
  const name = templates.find(({ id }) => id === schedule.template_id)?.name ?? "Deleted template";
  const column = board.columns.find(({ id }) => id === schedule.column_id);
  const next = next_dates[0] ? `Next on ${dateInWords(next_dates[0])}.` : "Its last card is not finished yet.";

  const toggle = () =>
    attempt(`The schedule was not ${paused ? "resumed" : "paused"}`, () => editSchedule(id, { paused: !paused }));
  const remove = () =>
    confirmThen({
      title: "Delete this schedule?",
      consequence: `“${name}” stops recurring. Its template and its cards stay.`,
      label: "Delete schedule",
      action: () => deleteSchedule(id),
    });

  return (
    <li className="row schedule">
      <div className="row-text">
        <span>
          {name} {paused && <span className="board-badge">Paused</span>}
        </span>
        <small>
          {timingInWords(schedule)}
          {column && `, in ${column.name}`}. {!paused && !problem && next}
        </small>
        {problem && <small className="schedule-problem">{problem}</small>}
      </div>
      {canEdit(board) && <PausableMenu {...{ name, paused, onEdit }} onToggle={toggle} onDelete={remove} />}
    </li>
  );
}
