import { CalendarRange, Download, FileArchive, FileJson, Sheet } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { Board } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { attempt, dismissToast, toast } from "@/ui/overlays/toasts";
import { saveFile } from "@/ui/save-file";

const formats = [
  { format: "zip", name: "Whole board, with files (zip)", ending: ".zip", icon: FileArchive },
  { format: "json", name: "Without files (JSON)", ending: ".json", icon: FileJson },
  { format: "csv", name: "Cards (CSV)", ending: ".csv", icon: Sheet },
  { format: "stages", name: "Stage dates (CSV)", ending: " stages.csv", icon: CalendarRange },
] as const;

type Format = (typeof formats)[number];

export function ExportMenu({ board }: { board: Board }) {
  const exporting = (format: Format) => () => attempt("The board was not exported", () => download(board, format));
  useCommands(formats.map((format) => ({ name: `Export: ${format.name}`, icon: format.icon, run: exporting(format) })));
  return (
    <Menu trigger={<IconButton icon={Download} label="Export" />}>
      {formats.map((format) => (
        <MenuItem key={format.format} icon={format.icon} onAction={exporting(format)}>
          {format.name}
        </MenuItem>
      ))}
    </Menu>
  );
}

// A plain link could not carry the token.
async function download({ id, name }: Board, { format, ending }: Format) {
  const notice = toast({ title: `Exporting ${name}…` });
  const request = api.GET("/api/v1/boards/{id}/export", {
    params: { path: { id }, query: { format } },
    parseAs: "blob",
  });
  saveFile(name + ending, await unwrap(request).finally(() => dismissToast(notice)));
}
