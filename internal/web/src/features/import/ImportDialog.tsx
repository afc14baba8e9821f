import { useState } from "react";
import type { ImportReport } from "@/api/types";
import { Dialog } from "@/ui/overlays/Dialog";
import { Awaited, type Invite } from "./Awaited";
import { ChooseFile } from "./ChooseFile";
import { type Choices, firstChoices } from "./choices";
import { Report } from "./Report";
import { Review } from "./Review";
import "./import.css";

export function ImportDialog({ invite, onClose }: { invite: Invite; onClose(): void }) {
  const [chosen, setChosen] = useState<{ file: File; choices: Choices }>();
  const [report, setReport] = useState<ImportReport>();

  if (report) {
    return (
      <Dialog key="report" title="Board imported" onClose={onClose}>
        <Report report={report}>
          <Awaited boardId={report.board_id} invite={invite} />
        </Report>
      </Dialog>
    );
  }
  if (chosen) {
    return (
      <Dialog key="review" title={`Import ${chosen.file.name}`} shape="wide" sticky onClose={onClose}>
        <Review file={chosen.file} first={chosen.choices} onBack={() => setChosen(undefined)} onImported={setReport} />
      </Dialog>
    );
  }
  return (
    <Dialog title="Import a board" onClose={onClose}>
      <ChooseFile onChoose={async (file) => setChosen({ file, choices: await firstChoices(file) })} />
    </Dialog>
  );
}
