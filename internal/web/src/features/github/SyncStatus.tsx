import { Link } from "@tanstack/react-router";
import { RefreshCw } from "lucide-react";
import type { Board, Tracker } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { counted } from "@/ui/display/format";
import { Moment } from "@/ui/display/Moment";
import { Notice } from "@/ui/display/Notice";
import { attempt } from "@/ui/overlays/toasts";
import { syncNow } from "./tracker";

export function SyncStatus({ board, tracker, onOpenCard }: { board: Board; tracker: Tracker; onOpenCard(): void }) {
  const { repository, syncing, synced_at, linked_cards, problem, card_problems, issue_problems } = tracker;
  return (
    <section className="github-status" aria-label="Sync">
      <header>
        <div>
          <b>{repository}</b>
          <p className="faint">
            {tracker.server_url?.replace(/^https?:\/\//, "") ?? "GitHub"} ·{" "}
            {tracker.sync_issues && `${counted(linked_cards, "card")} · `}
            {synced_at ? <>Last synced {<Moment at={synced_at} />}</> : "Not synced yet"}
          </p>
        </div>
        <Button
          icon={RefreshCw}
          busy={syncing}
          onPress={() => attempt("Syncing did not start", () => syncNow(board.id))}
        >
          {syncing ? "Syncing…" : "Sync now"}
        </Button>
      </header>
      {problem && (
        <Notice tone="danger">
          <p>{problem}</p>
          {!syncing && (
            <p>
              Next try: <Moment at={tracker.next_sync_at} />
            </p>
          )}
        </Notice>
      )}
      {card_problems.length > 0 && (
        <Notice tone="warning">
          {card_problems.map(({ card_id, number, title, problem }) => (
            <p key={card_id}>
              <Link to="." search={(rest) => ({ ...rest, card: card_id })} onClick={onOpenCard}>
                {board.key}-{number} {title}
              </Link>
              : {problem}
            </p>
          ))}
        </Notice>
      )}
      {issue_problems.length > 0 && (
        <Notice tone="warning">
          {issue_problems.map(({ number, title, problem }) => (
            <p key={number}>
              Issue {number}, “{title}”, is waiting. {problem}
            </p>
          ))}
        </Notice>
      )}
    </section>
  );
}
