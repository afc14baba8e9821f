import type { DraftStore } from "@/api/drafts";
import { newIdempotencyKey } from "@/api/idempotent";
import { hasStatus, isRefusal } from "@/api/problem";
import type { Piece } from "@/api/types";
import type { TextEdit, TextField, TextSubject } from "./subject";

export interface TextDraft {
  text: string;
  /** The version that the typing started from. */
  version: number;
  /** What it started from, if that is no version's text: typing went on during a save that merged. */
  base?: string;
  /** A save whose outcome is not known yet. It outlasts a reload, and is repeated before any other. */
  sent?: Sent;
}

interface Sent {
  key: string;
  /** The draft's text at the time. */
  typed: string;
  resolution?: Resolution;
}

/** How the user resolved a clash. */
export interface Resolution {
  /** Those of the clash. */
  typed: string;
  version: number;
  text: string;
  /** The text with all their own sides, if `text` lacks any. */
  setAside?: string;
}

/** The draft could not be merged. `typed` is its text at the time. */
export class Clash extends Error {
  constructor(
    readonly typed: string,
    readonly pieces: Piece[],
    readonly version: number,
  ) {
    super("Someone else changed the same part.");
  }
}

/**
 * Saves a draft, or the resolution of its clash. Whatever is typed meanwhile stays a draft, on top of the save.
 * `asked` is the draft's text when the save was asked for, if it then had to wait.
 */
export async function saveDraft(
  subject: TextSubject,
  field: TextField,
  store: DraftStore<TextDraft>,
  resolution?: Resolution,
  asked?: string,
): Promise<void> {
  async function send(sent: Sent) {
    const draft = store.read();
    if (!draft) return;
    store.update(() => ({ ...draft, sent }));
    const ifUnchanged = (update: (now: TextDraft) => TextDraft | null) =>
      store.update((now) => (now?.sent?.key === sent.key ? update(now) : now));
    try {
      const reply = await subject.save(editOf(field, draft, sent), sent.key);
      const base = reply[field] === sent.typed ? undefined : sent.typed;
      ifUnchanged(({ text }) => (text === sent.typed ? null : { text, version: reply.version, base }));
    } catch (error) {
      if (isRefusal(error) && !hasStatus(error, 401)) ifUnchanged((now) => ({ ...now, sent: undefined }));
      throw clashIn(error, field, sent.typed) ?? error;
    }
  }

  const earlier = store.read()?.sent;
  if (earlier) {
    // If that was refused, the draft is saved as if it had never been sent.
    await send(earlier).catch((error: unknown) => {
      if (store.read()?.sent) throw error;
    });
  }

  for (let draft = store.read(); draft; draft = store.read()) {
    try {
      return await send({ key: newIdempotencyKey(), typed: resolution?.typed ?? asked ?? draft.text, resolution });
    } catch (error) {
      // A clash is shown only for the draft itself, as it is now, so that no choice can drop any of it.
      const isOutdated = error instanceof Clash && (resolution || error.typed !== store.read()?.text);
      if (!isOutdated) throw error;
      resolution = undefined;
      asked = undefined;
    }
  }
}

function editOf(field: TextField, { version, base }: TextDraft, { typed, resolution }: Sent): TextEdit {
  const part = (text?: string) => (text === undefined ? undefined : { [field]: text });
  return resolution
    ? { ...part(resolution.text), version: resolution.version, set_aside: part(resolution.setAside) }
    : { ...part(typed), version, base: part(base) };
}

function clashIn(error: unknown, field: TextField, typed: string): Clash | undefined {
  if (!hasStatus(error, 409) || error.problem?.code !== "clash") return undefined;
  const { pieces = [], clashes = [], version = 0 } = error.problem;
  const titles = clashes.map((clash) => ({ clash, text: `${clash.mine} / ${clash.theirs}` }));
  return new Clash(typed, field === "body" ? pieces : titles, version);
}
