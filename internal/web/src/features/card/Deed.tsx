import type { ReactNode } from "react";
import { useLocatedCard } from "@/api/card-lookup";
import type { HistoryEvent } from "@/api/types";
import { formatDate } from "@/ui/display/plain-date";
import { unseenCard } from "./CardLink";

/** What an event's actor did, as the rest of a sentence that begins with their name. */
export function Deed({ event: { field, from, to, history_missing } }: { event: HistoryEvent }): ReactNode {
  const [before, after] = [from, to].map((value) => value !== null && <b key={value}>{shown(field, value)}</b>);
  switch (field) {
    case "created":
      return <>created it in {after}</>;
    case "column":
      // Across a gap, the column that we last know of need not be the one that it left.
      if (history_missing) return <>moved it to {after}</>;
      return (
        <>
          moved it from {before || "another board"} to {after}
        </>
      );
    case "title":
      return (
        <>
          renamed it from {before} to {after}
        </>
      );
    case "description":
      return "edited the description";
    case "title_clash":
      return (
        <>
          and this board both renamed it. The later title, {after}, was kept over {before}
        </>
      );
    case "description_clash":
      return "and this board changed the same part of the description, and the later change won";
    case "blocked":
      return to === "true" ? "marked it as blocked" : "unblocked it";
    case "archived":
      return to === "true" ? "archived it" : "restored it";
    case "label":
      return after ? <>added the label {after}</> : <>removed the label {before}</>;
    case "assignee":
      return after ? <>assigned {after}</> : <>unassigned {before}</>;
    default:
      if (!before)
        return (
          <>
            set the {nouns[field]} to {after}
          </>
        );
      if (!after)
        return (
          <>
            removed the {nouns[field]}, which was {before}
          </>
        );
      return (
        <>
          changed the {nouns[field]} from {before} to {after}
        </>
      );
  }
}

const nouns = { due_date: "due date", estimate: "estimate", blocked_reason: "reason for the block", parent: "parent" };

function shown(field: HistoryEvent["field"], value: string): ReactNode {
  if (field === "parent") return <CardName id={Number(value)} />;
  return field === "due_date" ? formatDate(value) : value;
}

function CardName({ id }: { id: number }) {
  const card = useLocatedCard(id);
  return card === null ? unseenCard.toLowerCase() : (card?.title ?? "…");
}
