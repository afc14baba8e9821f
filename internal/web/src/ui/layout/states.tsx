import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/controls/Button";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyProps) {
  return (
    <div className="empty-state">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry(): unknown }) {
  return (
    <EmptyState icon={CircleAlert} title="This did not load" actions={<Button onPress={onRetry}>Try again</Button>}>
      {error.message}
    </EmptyState>
  );
}

export function Skeleton({ rows = 3 }: { rows?: number }) {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {[...Array(rows).keys()].map((row) => (
        <div key={row} />
      ))}
    </div>
  );
}

type Loading<Data> = Pick<UseQueryResult<Data>, "data" | "error"> & { refetch(): unknown };

/** Draws a query's data, or its loading or error state. */
export function Loaded<Data>({ query, children }: { query: Loading<Data>; children(data: Data): ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : <Skeleton />;
}
