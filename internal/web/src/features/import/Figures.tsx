import { formatCount } from "@/ui/display/format";

export function Figures({ figures }: { figures: [name: string, count: number][] }) {
  return (
    <dl className="import-figures">
      {figures.map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{formatCount(count)}</dd>
        </div>
      ))}
    </dl>
  );
}
