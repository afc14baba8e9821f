import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { editBoard } from "@/api/boards";
import { timeZonesQuery } from "@/api/time-zones";
import type { Board, Body } from "@/api/types";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Radios } from "@/ui/controls/Radios";
import { Select } from "@/ui/controls/Select";
import { Notice } from "@/ui/display/Notice";
import { Dialog } from "@/ui/overlays/Dialog";
import { ProfileFields } from "./ProfileFields";

const rules = [
  { value: "shares", name: "Shares", hint: "Children split 100 evenly, until someone sets a share." },
  { value: "count", name: "Count", hint: "Every child weighs the same." },
  { value: "estimate", name: "Estimate", hint: "A child weighs as much as its estimate." },
] as const;

const spaced = (zone: string) => zone.replaceAll("_", " ");

export function BoardSettings({ board, onClose }: { board: Board; onClose(): void }) {
  // Only what was touched is sent, so that another owner's change to the rest stands.
  const [changes, setChanges] = useState<Body<"/api/v1/boards/{id}", "patch">>({});
  const shown = { ...board, ...changes };
  const { time_zone, rollup } = shown;
  const { data: { local, names } = { local: "", names: [] }, error } = useQuery(timeZonesQuery);
  const zones = [...new Set([board.time_zone, local || "UTC", "UTC", ...names])].map((zone) => ({
    value: zone,
    name: spaced(zone),
    detail: zone === local ? "Yours" : undefined,
  }));

  return (
    <Dialog title="Board settings" onClose={onClose}>
      <Form submitLabel="Save" onCancel={onClose} onSubmit={() => editBoard(board.id, changes).then(onClose)}>
        <Field
          label="Key"
          name="key"
          hint={`Cards are named like ${shown.key || board.key}-12. Earlier keys and links keep working.`}
          autoComplete="off"
          spellCheck={false}
          maxLength={10}
          value={shown.key}
          onChange={({ target }) => setChanges({ ...changes, key: target.value.toUpperCase() })}
        />
        <ProfileFields profile={shown} onChange={(change) => setChanges({ ...changes, ...change })} />
        <Checkbox
          label="Offer as a template"
          hint="Whoever can find this board can start a new one from it."
          checked={shown.is_template ?? false}
          onChange={(is_template) => setChanges({ ...changes, is_template })}
        />
        <fieldset className="field">
          <legend>Time zone</legend>
          <Select
            label="Time zone"
            variant="secondary"
            searchable
            options={zones}
            value={time_zone}
            onChange={(zone) => setChanges({ ...changes, time_zone: zone })}
          />
          {error && <Notice tone="danger">The time zones could not be listed. {error.message}</Notice>}
          <small>The board's day ends at midnight here, and that is when a card becomes overdue.</small>
        </fieldset>
        <Radios
          label="A parent's progress weighs its children by"
          options={rules}
          value={rollup}
          onChange={(rule) => setChanges({ ...changes, rollup: rule })}
        />
      </Form>
    </Dialog>
  );
}
