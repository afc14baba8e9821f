import { FileUp } from "lucide-react";
import { useState } from "react";
import { Notice } from "@/ui/display/Notice";

const mostBytes = 200 * 2 ** 20;

const sources = {
  Trello: "Board menu › Print, export, and share › Export as JSON",
  Jira: "Search for the issues, then Export › CSV (all fields)",
  Linear: "Settings › Import and export › Export CSV",
  Spreadsheet: "Save as CSV, with a title and a status, or a date for each stage",
  Laneway: "Export › Whole board",
};

export function ChooseFile({ onChoose }: { onChoose(file: File): Promise<void> }) {
  const [failure, setFailure] = useState("");
  const choose = (file: File) => {
    if (file.size > mostBytes)
      setFailure(`${file.name} is larger than 200 MB, which is the most that can be imported.`);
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
      </dl>
    </>
  );
}
