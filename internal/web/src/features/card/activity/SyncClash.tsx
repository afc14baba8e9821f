import type { HistoryEvent } from "@/api/types";
import "./sync-clash.css";

/** Both sides of a description that was changed here and on its issue, so that the overwritten one can be copied back. */
export function SyncClash({ event: { from, to } }: { event: HistoryEvent }) {
  return (
    <details className="sync-clash">
      <summary>Show both descriptions</summary>
      {Object.entries({ "The earlier change": from, "The later change": to }).map(([name, text]) => (
        <label key={name} className="field">
          {name}
          <textarea className="input" readOnly rows={6} value={text ?? ""} />
        </label>
      ))}
    </details>
  );
}
