import { useState } from "react";
import { editColumn } from "@/api/columns";
import type { Column } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Radios } from "@/ui/controls/Radios";
import { Dialog } from "@/ui/overlays/Dialog";

const modes = [
  { value: "soft", name: "Soft", hint: "The column shows when it is over its limit." },
  { value: "hard", name: "Hard", hint: "A full column refuses more cards." },
] as const;

const times = [
  { value: "work", name: "Work", hint: "Someone is working on the cards here." },
  { value: "waiting", name: "Waiting", hint: "Cards queue here, which lowers their flow efficiency." },
] as const;

const numberOrNull = (text: string) => (text === "" ? null : Number(text));

export function ColumnSettings({ column, onClose }: { column: Column; onClose(): void }) {
  const [mode, setMode] = useState(column.wip_mode);
  const [time, setTime] = useState<"work" | "waiting">(column.waiting ? "waiting" : "work");
  const inProgress = column.kind === "doing";
  const usualProgress = column.kind === "done" ? 100 : 0;

  async function save(field: (name: string) => string) {
    const [wip_limit, progress] = [numberOrNull(field("limit")), numberOrNull(field("progress"))];
    await editColumn(column, { wip_limit, wip_mode: mode, progress, waiting: inProgress && time === "waiting" });
    onClose();
  }

  return (
    <Dialog title={`Settings of ${column.name}`} onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <Field
          label="Work in progress limit"
          hint="The most cards that this column should hold."
          name="limit"
          type="number"
          min={1}
          max={1_000_000}
          placeholder="No limit"
          defaultValue={column.wip_limit ?? ""}
          autoFocus
        />
        <Radios label="Kind of limit" options={modes} value={mode} onChange={setMode} />
        <Field
          label="Progress, in percent"
          hint={`How far along a card here counts as, for its parent. Left empty, it is ${usualProgress}.`}
          name="progress"
          type="number"
          min={0}
          max={100}
          placeholder={String(usualProgress)}
          defaultValue={column.progress_set ? column.progress : ""}
        />
        {inProgress && <Radios label="Time here counts as" options={times} value={time} onChange={setTime} />}
      </Form>
    </Dialog>
  );
}
