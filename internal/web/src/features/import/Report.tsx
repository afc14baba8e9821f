import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { ImportPreview, ImportReport } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { capitalized, counted } from "@/ui/display/format";
import { Figures } from "./Figures";
import { Update } from "./Update";
import { Warnings } from "./Warnings";

/** What every board has, and the rest only if the file does. */
export function countsOf(summary: ImportReport | ImportPreview) {
  const { columns, cards, comments, moves, parents, notes, canvases, files } = summary;
  return [
    { noun: "column", count: columns },
    { noun: "card", count: cards },
    { noun: "comment", count: comments },
    { noun: "move", count: moves },
    { noun: "parent link", count: parents },
    { noun: "note", count: notes },
    { noun: "drawing", count: canvases },
    { noun: "file", count: files },
  ].filter(({ count }, place) => count > 0 || place < 2);
}

interface Props {
  report: ImportReport;
  onFetchFiles(): void;
  onClose(): void;
  children: ReactNode;
}

export function Report({ report, onFetchFiles, onClose, children }: Props) {
  return (
    <>
      {report.update ? (
        <Update update={report.update} done />
      ) : (
        <>
          <Figures figures={countsOf(report).map(({ noun, count }) => [`${capitalized(noun)}s`, count])} />
          <p className="faint">The figures include what was archived, which you will find in the board’s archive.</p>
        </>
      )}
      {children}
      <Warnings title="What did not come in as it was" warnings={report.warnings} />
      <div className="actions">
        {!!report.trello_files && (
          <Button onPress={onFetchFiles}>Fetch {counted(report.trello_files, "file")} from Trello</Button>
        )}
        {report.update ? (
          <Button variant="primary" onPress={onClose}>
            Done
          </Button>
        ) : (
          <Link to="/boards/$boardId" params={{ boardId: report.board_id }} className="button" data-variant="primary">
            Open board
          </Link>
        )}
      </div>
    </>
  );
}
