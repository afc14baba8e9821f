import { History } from "lucide-react";
import { useState } from "react";
import { useUser } from "@/api/session";
import type { ActivityEvent, Board } from "@/api/types";
import { Select } from "@/ui/controls/Select";
import { ShowMore } from "@/ui/layout/ShowMore";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { EventList } from "./EventList";
import { type ActivityFilter, useActivity } from "./use-activity";
import "./activity-panel.css";

interface Props {
  board: Board;
  /** The revision that the board is shown at. */
  rev: number;
  onOpenCard(id: number): void;
  onClose(): void;
}

const types: { value: ActivityEvent["type"] | "all"; name: string }[] = [
  { value: "all", name: "Everything" },
  { value: "card.created", name: "New cards" },
  { value: "card.moved", name: "Moves" },
  { value: "card.updated", name: "Edits" },
  { value: "card.commented", name: "Comments" },
  { value: "card.archived", name: "Archived" },
  { value: "card.restored", name: "Restored" },
  { value: "card.deleted", name: "Deleted" },
];

export function ActivityPanel({ board, rev, onOpenCard, onClose }: Props) {
  const [filter, setFilter] = useState<ActivityFilter>({});
  const { query, seenRev } = useActivity(board.id, rev, filter);
  const people = [{ value: 0, name: "Everyone" }, ...board.members.map(({ id, name }) => ({ value: id, name }))];
  const myId = useUser().id;
  const isNew = ({ rev, actor_id }: ActivityEvent) => typeof seenRev === "number" && rev > seenRev && actor_id !== myId;

  return (
    <Dialog title="Activity" shape="panel" onClose={onClose}>
      <div className="activity-filters">
        <Select
          label="Person"
          variant="secondary"
          options={people}
          value={filter.actor ?? 0}
          onChange={(id) => setFilter({ ...filter, actor: id || undefined })}
        />
        <Select
          label="Type"
          variant="secondary"
          options={types}
          value={filter.type ?? "all"}
          onChange={(type) => setFilter({ ...filter, type: type === "all" ? undefined : type })}
        />
      </div>
      <Loaded query={query}>
        {({ pages }) => {
          const events = pages.flatMap((page) => page.events);
          const fresh = events.filter(isNew);
          if (events.length === 0)
            return (
              <EmptyState icon={History} title={filter.actor || filter.type ? "Nothing matches" : "No activity yet"}>
                New cards, moves, edits and comments appear here as they happen.
              </EmptyState>
            );
          return (
            <>
              <EventList title="Since you last looked" events={fresh} onOpenCard={onOpenCard} />
              <EventList
                title={fresh.length > 0 ? "Already seen" : "Latest"}
                events={events.filter((event) => !isNew(event))}
                onOpenCard={onOpenCard}
              />
              <ShowMore pages={query}>Show earlier activity</ShowMore>
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
