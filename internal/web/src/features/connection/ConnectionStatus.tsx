import { type Connection, useConnection } from "@/api/live/connection";
import "./connection.css";

const labels: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Live",
  reconnecting: "Reconnecting",
  polling: "Delayed",
  offline: "Offline",
};

const explanations: Partial<Record<Connection, string>> = {
  polling: "Live updates cannot connect; a proxy may be blocking WebSockets. Changes show up after a few seconds.",
  offline: "The server cannot be reached. This board may be out of date, and will catch up by itself.",
};

export function ConnectionStatus() {
  const connection = useConnection();
  return (
    <span className="connection" data-state={connection} role="status" aria-label="Connection">
      {labels[connection]}
    </span>
  );
}

/** Names the problem, once it is more than a blip. */
export function ConnectionBanner() {
  const explanation = explanations[useConnection()];
  return (
    explanation && (
      <p className="banner" role="alert">
        {explanation}
      </p>
    )
  );
}
