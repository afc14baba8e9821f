import { Link } from "@tanstack/react-router";
import { TriangleAlert } from "lucide-react";
import type { ImportReport } from "@/api/types";
import { formatCount } from "@/ui/format";
import { RowSection } from "@/ui/Page";

export function Report({ report }: { report: ImportReport }) {
  const figures = { Columns: report.columns, Cards: report.cards, Comments: report.comments, Moves: report.moves };
  return (
    <>
      <dl className="import-figures">
        {Object.entries(figures).map(([name, count]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      <p className="faint">The figures include what was archived, which you will find in the board’s archive.</p>
      {report.warnings.length > 0 && (
        <RowSection title="What did not come in as it was" level={3}>
          {report.warnings.map((warning) => (
            <li key={warning} className="row import-warning">
              <TriangleAlert />
              {warning}
            </li>
          ))}
        </RowSection>
      )}
      <div className="actions">
        <Link to="/boards/$boardId" params={{ boardId: report.board_id }} className="button" data-variant="primary">
          Open board
        </Link>
      </div>
    </>
  );
}
