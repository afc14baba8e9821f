import { Link } from "@tanstack/react-router";
import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { ImportPreview, ImportReport } from "@/api/types";
import { formatCount } from "@/ui/display/format";
import { RowSection } from "@/ui/layout/Page";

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

export function Report({ report, children }: { report: ImportReport; children: ReactNode }) {
  return (
    <>
      <dl className="import-figures">
        {countsOf(report).map(({ noun, count }) => (
          <div key={noun}>
            <dt>{noun.replace(/^./, (letter) => letter.toUpperCase())}s</dt>
            <dd>{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      <p className="faint">The figures include what was archived, which you will find in the board’s archive.</p>
      {children}
      <Warnings title="What did not come in as it was" warnings={report.warnings} />
      <div className="actions">
        <Link to="/boards/$boardId" params={{ boardId: report.board_id }} className="button" data-variant="primary">
          Open board
        </Link>
      </div>
    </>
  );
}

export function Warnings({ title, warnings }: { title: string; warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <RowSection title={title} level={3}>
      {warnings.map((warning) => {
        const [, sentence = warning, examples] = /^(.*?\.) \((\d+ .*)\)$/s.exec(warning) ?? [];
        return (
          <li key={warning} className="row import-warning">
            <Info />
            <span>
              {sentence} <small>{examples}</small>
            </span>
          </li>
        );
      })}
    </RowSection>
  );
}
