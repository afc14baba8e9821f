import { useState } from "react";
import type { ImportReport } from "@/api/types";
import { Dialog } from "@/ui/overlays/Dialog";
import { Awaited, type Invite } from "./Awaited";
import { ChooseFile } from "./ChooseFile";
import { type Choices, firstChoices } from "./choices";
import { PlankaForm } from "./PlankaForm";
import { Report } from "./Report";
import { Review } from "./Review";
import { TrelloFiles } from "./TrelloFiles";
import "./import.css";

export function ImportDialog({ invite, onClose }: { invite: Invite; onClose(): void }) {
  const [chosen, setChosen] = useState<{ file: File; choices: Choices }>();
  const [report, setReport] = useState<ImportReport>();
  const [aside, setAside] = useState<"planka" | "trello">();
  async function choose(file: File) {
    setChosen({ file, choices: await firstChoices(file) });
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
      <Dialog key="report" title="Board imported" onClose={onClose}>
        <Report report={report} onFetchFiles={() => setAside("trello")}>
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
      <ChooseFile onChoose={choose} onPlanka={() => setAside("planka")} />
    </Dialog>
  );
}
