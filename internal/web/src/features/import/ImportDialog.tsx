import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { importBoard } from "./import-board";
import { Report } from "./Report";
import "./import.css";

export function ImportDialog({ onClose }: { onClose(): void }) {
  const upload = useMutation({ mutationFn: importBoard });

  if (upload.data) {
    return (
      <Dialog title="Board imported" onClose={onClose}>
        <Report report={upload.data} />
      </Dialog>
    );
  }
  return (
    <Dialog title="Import from Trello" onClose={onClose}>
      <p className="faint">
        In Trello, open the board’s menu, choose “Print, export, and share”, then “Export as JSON”, and save the file.
      </p>
      <label className="drop-zone">
        <FileUp />
        <span role="status">
          {upload.isPending ? `Importing ${upload.variables.name}…` : "Drop the file here, or choose it"}
        </span>
        <input
          type="file"
          aria-label="Exported file"
          disabled={upload.isPending}
          onChange={({ target }) => {
            if (target.files?.[0]) upload.mutate(target.files[0]);
            // Lets the same file be chosen again after a failure.
            target.value = "";
          }}
        />
      </label>
      {upload.error && <Notice tone="danger">{upload.error.message}</Notice>}
    </Dialog>
  );
}
