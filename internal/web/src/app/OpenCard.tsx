import { SearchX } from "lucide-react";
import { hasStatus } from "@/api/problem";
import type { Board } from "@/api/types";
import { LazyCardDialog } from "@/features/card/LazyCardDialog";
import { EmptyState, ErrorState } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { useNamedCard } from "./use-named-card";

/** The dialog of the card that the address names. */
export function OpenCard({ board, name, onClose }: { board: Board; name: string | number; onClose(): void }) {
  const { id, lookUp } = useNamedCard(board.id, name);
  if (id !== undefined) return <LazyCardDialog key={id} board={board} cardId={id} onClose={onClose} />;
  return <UnopenedCard name={name} query={lookUp} onClose={onClose} />;
}

interface UnopenedProps {
  name: string | number;
  /** The read that the dialog waits for. */
  query: { error: Error | null; refetch(): unknown };
  onClose(): void;
}

export function UnopenedCard({ name, query, onClose }: UnopenedProps) {
  if (!query.error) return <span hidden data-opening />;
  return (
    <Dialog title={name} onClose={onClose}>
      {hasStatus(query.error, 404) ? (
        <EmptyState icon={SearchX} title="This card is not available">
          The key is mistyped, or the card was deleted or is on a board that you cannot see.
        </EmptyState>
      ) : (
        <ErrorState error={query.error} onRetry={() => query.refetch()} />
      )}
    </Dialog>
  );
}
