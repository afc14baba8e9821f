import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, useId } from "react";
import { localTimeZone, timeZonesQuery } from "@/api/time-zones";
import type { ImportPreview } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { type Choices, type DateOrder, dateOrderNames, encodingNames } from "./choices";

interface Props {
  /** Absent for a board that has one. */
  name: string | undefined;
  choices: Choices;
  preview: ImportPreview | undefined;
  onRename(name: string): void;
  onChange(change: Choices): void;
  onEncoding(encoding: string): void;
  onSourceBoard(name: string): void;
}

export function Settings({ name, choices, preview, onRename, onChange, onEncoding, onSourceBoard }: Props) {
  const known = useQuery(timeZonesQuery).data;
  const chosen = choices.time_zone ?? (preview?.time_zone || "UTC");
  const zone = (chosen === localTimeZone && known?.local) || chosen;
  const zones = new Set(["UTC", zone, ...(known?.names ?? [])].sort());
  const isJson = preview && preview.fields.length === 0;
  const dateOrder = choices.date_order ?? preview?.date_order;
  return (
    <div className="import-settings">
      {preview?.source_boards && (
        <Choice
          label="Board in the file"
          value={choices.source_board ?? preview.source_board}
          names={Object.fromEntries(preview.source_boards.map((name) => [name, name]))}
          onChange={({ target }) => onSourceBoard(target.value)}
        />
      )}
      {name !== undefined && (
        <Field label="Board name" value={name} maxLength={200} onChange={({ target }) => onRename(target.value)} />
      )}
      <Choice
        label="Time zone"
        value={zone}
        names={Object.fromEntries([...zones].map((zone) => [zone, zone.replaceAll("_", " ")]))}
        onChange={({ target }) => onChange({ time_zone: target.value })}
      />
      {(!isJson || choices.encoding) && (
        <Choice
          label="Encoding"
          value={choices.encoding ?? "utf-8"}
          names={encodingNames}
          onChange={({ target }) => onEncoding(target.value)}
        />
      )}
      {dateOrder && (
        <Choice
          label="Date order"
          value={dateOrder}
          names={dateOrder === "ambiguous" ? { ambiguous: "Choose…", ...dateOrderNames } : dateOrderNames}
          onChange={({ target }) => onChange({ date_order: target.value as DateOrder })}
        />
      )}
    </div>
  );
}

type ChoiceProps = { label: string; names: Record<string, string> } & ComponentProps<"select">;

/** The browser's own list, since it copes with hundreds of time zones, on a phone too. */
function Choice({ label, names, ...select }: ChoiceProps) {
  const id = useId();
  return (
    <div className="field import-choice">
      <label htmlFor={id}>{label}</label>
      <select id={id} className="input" {...select}>
        {Object.entries(names).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      <ChevronDown />
    </div>
  );
}
