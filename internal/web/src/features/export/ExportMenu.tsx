import { CalendarRange, Download, FileArchive, FileJson, ListFilter, Sheet } from "lucide-react";
import { api } from "@/api/client";
import { filtersOf } from "@/api/filter";
import { unwrap } from "@/api/problem";
import type { Board, ViewSpec } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { attempt, dismissToast, toast } from "@/ui/overlays/toasts";
import { saveFile } from "@/ui/save-file";

const choices = [
  {
    format: "zip",
    name: "Whole board, with files (zip)",
    detail: "Leaves out members, webhooks and links to other boards.",
    ending: ".zip",
    icon: FileArchive,
  },
  {
    format: "json",
    name: "Without files (JSON)",
    detail: "The same, but files are only listed.",
    ending: ".json",
    icon: FileJson,
  },
  {
    format: "csv",
    name: "Cards (CSV)",
    detail: "Has fields and comments. Leaves out files, notes, most history, limits, and which columns are archived.",
    ending: ".csv",
    icon: Sheet,
  },
  {
    format: "csv",
    name: "This view (CSV)",
    detail: "The same, for the cards that pass the filters. None is archived.",
    ending: " view.csv",
    icon: ListFilter,
    ofView: true,
  },
  {
    format: "stages",
    name: "Stage dates (CSV)",
    detail: "Only the day when each card reached each column, for flow tools.",
    ending: " stages.csv",
    icon: CalendarRange,
  },
] as const;

type Choice = (typeof choices)[number];

export function ExportMenu({ board, spec }: { board: Board; spec: ViewSpec }) {
  const exporting = (choice: Choice) => () =>
    attempt("The board was not exported", () => download(board, spec, choice));
  useCommands(choices.map((choice) => ({ name: `Export: ${choice.name}`, icon: choice.icon, run: exporting(choice) })));
  return (
    <Menu trigger={<IconButton icon={Download} label="Export" />}>
      {choices.map((choice) => (
        <MenuItem key={choice.name} icon={choice.icon} detail={choice.detail} onAction={exporting(choice)}>
          {choice.name}
        </MenuItem>
      ))}
    </Menu>
  );
}

// A plain link could not carry the token.
async function download({ id, name }: Board, spec: ViewSpec, choice: Choice) {
  const notice = toast({ title: `Exporting ${name}…` });
  const view = "ofView" in choice ? { ...filtersOf(spec), sort: spec.sort ?? "manual" } : {};
  const request = api.GET("/api/v1/boards/{id}/export", {
    params: { path: { id }, query: { format: choice.format, ...view } },
    parseAs: "blob",
  });
  saveFile(name + choice.ending, await unwrap(request).finally(() => dismissToast(notice)));
}
