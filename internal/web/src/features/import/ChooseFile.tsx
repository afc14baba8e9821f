import { FileUp } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { isArchive } from "./choices";

const fileLimit = { bytes: 200 * 2 ** 20, name: "200 MB" };
const archiveLimit = { bytes: 2 ** 30, name: "1 GiB" };

const sources = {
  Trello: "Board menu › Print, export, and share › Export as JSON",
  Jira: "Search for the issues, then Export › CSV (all fields)",
  Linear: "Settings › Import and export › Export CSV",
  Notion: "Export › Markdown & CSV, with subpages. Choose the zip.",
  Wekan: "Board settings › Export board › JSON",
  Deck: "Nextcloud Deck’s board menu › Export board › JSON",
  Vikunja: "Settings › Export your Vikunja data. Choose the zip.",
  "Other tools":
    "The CSV or Excel export of Asana, Azure DevOps, ClickUp, GitHub Projects, Kanboard, Monday, Pivotal, Plane, Planner, TickTick or Todoist",
  Spreadsheet: "CSV or .xlsx, with a title and a status, or a date for each stage",
  Laneway: "Export › Whole board, with files",
};

export function ChooseFile({ onChoose, onPlanka }: { onChoose(file: File): Promise<void>; onPlanka(): void }) {
  const [failure, setFailure] = useState("");
  const choose = (file: File) => {
    const limit = isArchive(file) ? archiveLimit : fileLimit;
    if (file.size > limit.bytes)
      setFailure(`${file.name} is larger than ${limit.name}, which is the most that can be imported.`);
    else onChoose(file).catch(() => setFailure(`${file.name} could not be opened. Choose a file, not a folder.`));
  };
  return (
    <>
      <label className="drop-zone">
        <FileUp />
        <span>Drop a file here, or choose one</span>
        <small>You will see a preview before anything is imported.</small>
        <input
          type="file"
          aria-label="Exported file"
          onChange={({ target }) => {
            if (target.files?.[0]) choose(target.files[0]);
            // Lets the same file be chosen again after a failure.
            target.value = "";
          }}
        />
      </label>
      {failure && <Notice tone="danger">{failure}</Notice>}
      <dl className="import-sources">
        {Object.entries(sources).map(([tool, how]) => (
          <div key={tool}>
            <dt>{tool}</dt>
            <dd>{how}</dd>
          </div>
        ))}
        <div>
          <dt>Planka</dt>
          <dd>
            <Button onPress={onPlanka}>Fetch from Planka…</Button>
          </dd>
        </div>
      </dl>
    </>
  );
}
