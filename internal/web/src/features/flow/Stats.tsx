import { formatDate } from "@/ui/display/plain-date";

export const mainConfidence = 85;

export interface Stat {
  name: string;
  value: string | null;
  /** A line under the value. */
  detail?: string;
  main?: boolean;
}

interface Props {
  stats: Stat[];
  /** Stands in for a null value. */
  lacking?: string;
}

export function Stats({ stats, lacking = "Too few cards" }: Props) {
  return (
    <dl className="flow-stats">
      {stats.map(({ name, value, detail, main }) => (
        <div key={name} data-main={main || undefined}>
          <dt>{name}</dt>
          <dd>
            {value ?? <span className="faint">{lacking}</span>}
            {detail && <small>{detail}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export const formatOdds = (date: string | null) => (date ? formatDate(date) : "Over 5 years");

export function DateOdds({ odds }: { odds: { confidence: number; date: string | null }[] }) {
  return (
    <Stats
      stats={odds.map(({ confidence, date }) => ({
        name: `${confidence}% sure by`,
        value: formatOdds(date),
        main: confidence === mainConfidence,
      }))}
    />
  );
}
