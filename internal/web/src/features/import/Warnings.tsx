import { Info } from "lucide-react";
import { RowSection } from "@/ui/layout/Page";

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
