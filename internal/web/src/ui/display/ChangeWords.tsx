import type { ReactNode } from "react";
import { formatDate } from "./plain-date";

export interface Change {
  field: string;
  /** For a custom field. */
  field_name?: string;
  from: string | null;
  to: string | null;
  history_missing?: boolean;
}

interface Props {
  change: Change;
  /** Draws the title of the card that the id of a parent or a link stands for. */
  cardName(id: number): ReactNode;
}

const nouns: Record<string, string> = { blocked_reason: "reason for the block" };
const cardFields = ["parent", "blocked_by", "related", "duplicate_of"];

/** What someone did to a card, as the rest of a sentence that begins with their name. */
export function ChangeWords({ change: { field, field_name, from, to, history_missing }, cardName }: Props): ReactNode {
  const shown = (value: string) => {
    if (cardFields.includes(field)) return cardName(Number(value));
    return field.endsWith("_date") ? formatDate(value) : value;
  };
  const [before, after] = [from, to].map((value) => value !== null && <b key={value}>{shown(value)}</b>);
  const noun = field_name ? `field “${field_name}”` : (nouns[field] ?? field.replaceAll("_", " "));

  switch (field) {
    case "created":
      return <>created it in {after}</>;
    case "copy":
      return <>restored it to {after}, as a copy of the card that left</>;
    case "column":
      // With a gap in the history, the last known column may not be the one that the card left.
      if (history_missing) return <>moved it to {after}</>;
      return (
        <>
          moved it from {before || "another board"} to {after || "another board"}
        </>
      );
    case "position":
      return <>moved it within {after}</>;
    case "comment":
      return to ? <>commented: {to}</> : "commented";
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
    case "blocked_by":
      return after ? <>added the blocker {after}</> : <>removed the blocker {before}</>;
    case "related":
      return after ? <>related it to {after}</> : <>removed the related card {before}</>;
    case "duplicate_of":
      return after ? <>marked it as a duplicate of {after}</> : <>unmarked it as a duplicate of {before}</>;
    case "open_blockers":
      return to === "0" ? "cleared its last blocker" : "left it waiting for a blocker";
    case "pull_request": {
      const [name, state] = (to ?? from ?? "").split(" ");
      if (!to)
        return (
          <>
            unlinked the pull request <b>{name}</b>
          </>
        );
      return (
        <>
          {from ? "marked" : "linked"} the pull request <b>{name}</b> as {state}
        </>
      );
    }
    case "archived":
      return to === "true" ? "archived it" : "restored it";
    case "label":
      return after ? <>added the label {after}</> : <>removed the label {before}</>;
    case "assignee":
      return after ? <>assigned {after}</> : <>unassigned {before}</>;
    case "attachment":
      if (!before) return <>attached {after}</>;
      if (!after) return <>removed the file {before}</>;
      return (
        <>
          renamed the file {before} to {after}
        </>
      );
    case "cover":
      return after ? <>made {after} the cover</> : "removed the cover";
    default:
      if (!before)
        return (
          <>
            set the {noun} to {after}
          </>
        );
      if (!after)
        return (
          <>
            {field_name ? "cleared" : "removed"} the {noun}, which was {before}
          </>
        );
      return (
        <>
          changed the {noun} from {before} to {after}
        </>
      );
  }
}
