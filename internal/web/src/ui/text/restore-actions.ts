import type { EditableText } from "./editable-text";
import type { RestoreAction, Revision } from "./history";

/** A version's title and body are restored apart, so that going back to an old text undoes no rename. */
export const textRestoreActions =
  (texts: Record<"title" | "body", EditableText>) =>
  (revision: Revision): RestoreAction[] =>
    (["title", "body"] as const)
      .filter((field) => revision[field] !== texts[field].saved || (field === "body" && texts.body.isUnsaved))
      .map((field) => ({
        label: field === "title" ? "Restore this title" : "Restore this version",
        replacesDraft: texts[field].isUnsaved,
        run: () => texts[field].restore(revision[field]),
      }));
