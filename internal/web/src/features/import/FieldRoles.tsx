import { useState } from "react";
import type { ImportField } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { typeNames } from "@/ui/display/field-types";
import { counted } from "@/ui/display/format";
import { optionsOf } from "@/ui/overlays/Menu";
import { type Choices, fieldRoleNames } from "./choices";
import { Mapping, Mappings } from "./Mappings";

const roles = optionsOf(fieldRoleNames);

interface Props {
  fields: ImportField[];
  chosen: Choices["fields"];
  onChoose(field: ImportField, role: ImportField["role"]): void;
}

export function FieldRoles({ fields, chosen = {}, onChoose }: Props) {
  const [showingAll, showAll] = useState(false);
  const rolesByHeader = new Map(Object.entries(chosen));
  const shown = fields.filter(
    ({ header, role, example }) =>
      showingAll || rolesByHeader.has(header) || role === "stage" || (example && role !== "ignore"),
  );
  const more = shown.length < fields.length && (
    <Button variant="ghost" onPress={() => showAll(true)}>
      Show {counted(fields.length - shown.length, "field")} left out or empty
    </Button>
  );
  return (
    <Mappings title="Fields" hint="What each field of the file becomes on a card." footer={more}>
      {shown.map(({ header, role, type, example }) => (
        <Mapping key={header} name={header} detail={type ? `${typeNames[type]}: ${example}` : example || "Empty"}>
          <Select
            label={`${header} becomes`}
            options={roles}
            value={rolesByHeader.get(header) ?? role}
            onChange={(next) => onChoose({ header, role, example }, next)}
          />
        </Mapping>
      ))}
    </Mappings>
  );
}
