import { editCard } from "@/api/cards";
import { saveNote } from "@/api/notes";
import type { Body, Card, CardDetail, Note } from "@/api/types";

export type TextField = "title" | "body";

/** A title and a body that share one version. */
export type Versioned = Record<TextField, string> & { version: number };

export type TextEdit = Body<"/api/v1/notes/{id}", "put">;

/** A card's or a note's text, whose stale saves the server merges. */
export interface TextSubject extends Versioned {
  kind: "card" | "note";
  id: number;
  save(edit: TextEdit, idempotencyKey?: string): Promise<Versioned>;
}

export type CardWithText = Card & Pick<CardDetail, "description">;

export const cardText = ({ id, title, description, version }: CardWithText): TextSubject => ({
  kind: "card",
  id,
  title,
  body: description,
  version,
  save: async ({ body, ...edit }, key) =>
    cardText(await editCard(id, { ...edit, description: body, merge: true }, key)),
});

export const noteText = ({ id, title, body, version }: Note): TextSubject => ({
  kind: "note",
  id,
  title,
  body,
  version,
  save: (edit, key) => saveNote(id, edit, key),
});
