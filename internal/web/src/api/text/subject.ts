import { editCard } from "@/api/cards";
import { saveNote } from "@/api/notes";
import type { CardDetail, Note } from "@/api/types";

export type TextField = "title" | "body";

/** A title and a body that share one version. */
export type Versioned = Record<TextField, string> & { version: number };

/** A card's or a note's text, whose stale saves the server merges. */
export interface TextSubject extends Versioned {
  kind: "card" | "note";
  id: number;
  save(edit: Partial<Versioned> & { version: number }): Promise<Versioned>;
}

export const cardText = ({ id, title, description, version }: CardDetail): TextSubject => ({
  kind: "card",
  id,
  title,
  body: description,
  version,
  save: async ({ body, ...edit }) => cardText(await editCard(id, { ...edit, description: body, merge: true })),
});

export const noteText = ({ id, title, body, version }: Note): TextSubject => ({
  kind: "note",
  id,
  title,
  body,
  version,
  save: (edit) => saveNote(id, edit),
});
