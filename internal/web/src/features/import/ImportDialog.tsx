import { useState } from "react";
import type { Board, ImportReport } from "@/api/types";
import { Dialog } from "@/ui/overlays/Dialog";
import { Awaited, type Invite } from "./Awaited";
import { ChooseFile } from "./ChooseFile";
import { type Choices, firstChoices } from "./choices";
import { PlankaForm } from "./PlankaForm";
import { Report } from "./Report";
import { Review } from "./Review";
import { TrelloFiles } from "./TrelloFiles";
import "./import.css";

interface Props {
  /** The board that takes a newer export. Without one, a board is made. */
  into?: Board;
  invite: Invite;
  onClose(): void;
}

export function ImportDialog({ into, invite, onClose }: Props) {
  const [chosen, setChosen] = useState<{ file: File; choices: Choices }>();
  const [report, setReport] = useState<ImportReport>();
  const [aside, setAside] = useState<"planka" | "trello">();
  async function choose(file: File) {
    setChosen({ file, choices: into ? {} : await firstChoices(file) });
    setAside(undefined);
  }

  if (aside === "planka") {
    return (
      <Dialog key="planka" title="Import from Planka" onClose={onClose}>
        <PlankaForm onFetched={choose} onCancel={() => setAside(undefined)} />
      </Dialog>
    );
  }
  if (report && aside === "trello")
    return <TrelloFiles board={{ id: report.board_id }} onClose={() => setAside(undefined)} />;
  if (report) {
    return (
      <Dialog key="report" title={into ? "Board updated" : "Board imported"} sticky onClose={onClose}>
        <Report report={report} onClose={onClose} onFetchFiles={() => setAside("trello")}>
          <Awaited boardId={report.board_id} invite={invite} />
        </Report>
      </Dialog>
    );
  }
  if (chosen) {
    return (
      <Dialog key="review" title={`Import ${chosen.file.name}`} shape="wide" sticky onClose={onClose}>
        <Review
          file={chosen.file}
          first={chosen.choices}
          into={into}
          onBack={() => setChosen(undefined)}
          onImported={setReport}
        />
      </Dialog>
    );
  }
  return (
    <Dialog title={into ? "Import a newer export" : "Import a board"} sticky onClose={onClose}>
      {into && (
        <p className="faint">New cards are added, and changed ones updated. What was changed here stays as it is.</p>
      )}
      <ChooseFile onChoose={choose} onPlanka={() => setAside("planka")} />
    </Dialog>
  );
}
