import { Ban, CircleDashed, Square, SquareCheck } from "lucide-react";
import { fieldNamed } from "@/api/cache/lanes";
import type { Board } from "@/api/types";
import {
  blockedFilterNames,
  dayFilterNames,
  dueFilterNames,
  noneName,
  startFilterNames,
  stateFilterNames,
} from "@/api/vocabulary";
import type { PickerOption } from "@/ui/controls/Picker";
import { KindIcon } from "@/ui/display/KindIcon";
import { priorities } from "@/ui/display/Priority";
import { optionsOf } from "@/ui/overlays/Menu";

type Choice = PickerOption<string>;

/** The values that a filter or lanes can have, apart from those that are typed or looked up. */
export function fixedChoices(name: string, board?: Board): Choice[] {
  const field = board && fieldNamed(board, name);
  const none = { value: "none", name: noneName(field?.name ?? name), mark: <CircleDashed /> };
  const any = { value: "any", name: "Has a value" };
  switch (field?.type ?? name) {
    case "priority":
      return [...priorities.map(({ value, name, icon: Icon }) => ({ value, name, mark: <Icon /> })), none];
    case "blocked":
      return optionsOf(blockedFilterNames).map((choice) => ({
        ...choice,
        mark: choice.value === "true" ? <Ban /> : <CircleDashed />,
      }));
    case "due":
      return optionsOf(dueFilterNames);
    case "start":
      return optionsOf(startFilterNames);
    case "state":
      return optionsOf(stateFilterNames);
    case "column":
      return (board?.columns ?? []).map(({ id, name, kind }) => ({
        value: String(id),
        name,
        mark: <KindIcon kind={kind} />,
      }));
    case "checkbox":
      return [
        { value: "true", name: "Yes", mark: <SquareCheck /> },
        { value: "false", name: "No", mark: <Square /> },
      ];
    case "select":
    case "multi_select":
      return [...(field?.options ?? []).map(({ id, name }) => ({ value: String(id), name })), none];
    case "date":
      return [...optionsOf(dayFilterNames), any, { ...none, mark: undefined }];
    default:
      return field ? [any, { ...none, mark: undefined }] : [];
  }
}
