import { History } from "lucide-react";
import { useState } from "react";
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

const everyone = { value: 0, name: "Everyone" };

export function ActivityPanel({ board, rev, onOpenCard, onClose }: Props) {
  const [person, setPerson] = useState(everyone);
  const [type, setType] = useState<ActivityFilter["type"]>();
  const { unseen, seen, isOutdated } = useActivity(board.id, rev, { actor: person.value || undefined, type });
  const [fresh = [], rest = []] = [unseen, seen].map(({ data }) => data?.pages.flatMap((page) => page.events));

  // Someone who has left the board can be chosen while an event of theirs is in the list, and stays chosen.
  const names = new Map([[everyone.value, everyone.name]]);
  for (const { id, name } of board.members) names.set(id, name);
  for (const { actor_id, actor_name } of [...fresh, ...rest]) if (actor_id) names.set(actor_id, actor_name);
  if (!names.has(person.value)) names.set(person.value, person.name);

  return (
    <Dialog title="Activity" shape="panel" onClose={onClose}>
      <div className="activity-filters">
        <Select
          label="Person"
          variant="secondary"
          options={[...names].map(([value, name]) => ({ value, name }))}
          value={person.value}
          onChange={(value) => setPerson({ value, name: names.get(value) ?? "" })}
        />
        <Select
          label="Type"
          variant="secondary"
          options={types}
          value={type ?? "all"}
          onChange={(chosen) => setType(chosen === "all" ? undefined : chosen)}
        />
      </div>
      <Loaded query={unseen.data ? seen : unseen}>
        {() =>
          fresh.length + rest.length === 0 ? (
            <EmptyState icon={History} title={person.value || type ? "Nothing matches" : "No activity yet"}>
              New cards, moves, edits and comments appear here as they happen.
            </EmptyState>
          ) : (
            <div className="activity-lists" aria-busy={isOutdated}>
              <EventList title="Since you last looked" events={fresh} onOpenCard={onOpenCard} />
              <ShowMore pages={unseen}>Show more that is new</ShowMore>
              <EventList title={fresh.length > 0 ? "Already seen" : "Latest"} events={rest} onOpenCard={onOpenCard} />
              <ShowMore pages={seen}>Show earlier activity</ShowMore>
            </div>
          )
        }
      </Loaded>
    </Dialog>
  );
}
