import { useState } from "react";
import type { ImportChange, ImportUpdate } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { capitalized, counted, formatCount } from "@/ui/display/format";
import { Row, RowSection } from "@/ui/layout/Page";
import { Figures } from "./Figures";

const shownAtFirst = 8;

/** What a newer export will do to its board, or has done. */
export function Update({ update, done }: { update: ImportUpdate; done?: boolean }) {
  const { added, updated, unchanged, comments, files, conflicts, gone, absent } = update;
  const figures = Object.entries({
    "New cards": added,
    Updated: updated,
    Unchanged: unchanged,
    "New comments": comments,
    "New files": files,
    Conflicts: conflicts,
  });
  const notes = [
    named("New columns", update.new_columns),
    named("New labels", update.new_labels),
    named("New fields", update.new_fields),
    gone > 0 && `Left out: ${counted(gone, "card")} deleted here, or moved to another board.`,
    absent > 0 && `Still here: ${counted(absent, "card")} that the file no longer has.`,
  ].filter(Boolean);
  return (
    <>
      <Figures figures={figures.filter(([, count], place) => count > 0 || place < 3)} />
      {notes.length > 0 && <p className="faint">{notes.join(" ")}</p>}
      <Changes title="In conflict, and kept as it is here" changes={update.kept} describe={describeKept} />
      <Changes title={done ? "What changed" : "What will change"} changes={update.changes} describe={describeMade} />
    </>
  );
}

const named = (what: string, names: string[]) => names.length > 0 && `${what}: ${names.join(", ")}.`;

interface ChangesProps {
  title: string;
  changes: ImportChange[];
  describe(change: ImportChange): string;
}

function Changes({ title, changes, describe }: ChangesProps) {
  const [showingAll, showAll] = useState(false);
  if (changes.length === 0) return null;
  const shown = showingAll ? changes : changes.slice(0, shownAtFirst);
  return (
    <RowSection title={title} level={3}>
      {shown.map((change, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: changes have no ids, and a row holds no state.
        <Row key={place} name={`${change.key ?? ""} ${change.title}`} detail={describe(change)} wraps />
      ))}
      {shown.length < changes.length && (
        <li className="row">
          <Button variant="ghost" onPress={() => showAll(true)}>
            Show {formatCount(changes.length - shown.length)} more
          </Button>
        </li>
      )}
    </RowSection>
  );
}

const subject = ({ field, name }: ImportChange) => name ?? capitalized(field.replaceAll("_", " "));
const quoted = (value: string) => (value ? `“${value}”` : "none");

function describeMade(change: ImportChange): string {
  const { field, here, file } = change;
  if (field === "card") return `New card in ${file}`;
  if (here && file) return `${subject(change)}: from ${quoted(here)} to ${quoted(file)}`;
  return `${subject(change)}: ${file ? "add" : "remove"} ${quoted(here || file)}`;
}

const describeKept = (change: ImportChange) =>
  `${subject(change)}: ${quoted(change.here)} here, ${quoted(change.file)} in the file`;
