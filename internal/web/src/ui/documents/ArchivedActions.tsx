import { ArchiveRestore, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/ui/controls/Button";
import { confirmThen } from "@/ui/overlays/confirm";
import { attempt } from "@/ui/overlays/toasts";

interface Props {
  noun: string;
  name: string;
  /** What is deleted along with it, as in "with all its cards". */
  contents: string;
  onRestore(): Promise<unknown>;
  /** Absent for someone who may not delete. */
  onDelete?(): Promise<unknown>;
}

/** The Restore and Delete buttons of something archived. */
export function ArchivedActions({ noun, name, contents, onRestore, onDelete }: Props) {
  const [busy, setBusy] = useState(false);
  function restore() {
    setBusy(true);
    return onRestore().finally(() => setBusy(false));
  }
  const askToDelete = (action: () => Promise<unknown>) =>
    confirmThen({
      title: `Delete this ${noun}?`,
      consequence: `“${name}” will be deleted for everyone, ${contents}. This cannot be undone.`,
      label: `Delete ${noun}`,
      action,
    });
  return (
    <div className="archived-actions">
      <Button
        variant="ghost"
        icon={ArchiveRestore}
        aria-label={`Restore ${name}`}
        busy={busy}
        // By the second click of a double click, the next row may have taken this one's place.
        onClick={({ detail }) => busy || detail > 1 || attempt(`The ${noun} was not restored`, restore)}
      >
        Restore
      </Button>
      {onDelete && <IconButton icon={Trash2} label={`Delete ${name}`} onPress={() => askToDelete(onDelete)} />}
    </div>
  );
}
