import { rewriteDrafts } from "@/api/drafts";
import type { Attachment } from "@/api/types";
import { useUploads } from "./upload-store";

// Until a file has an id, a draft holds it as ![name](upload:KEY). The server is never sent one of these.
const placeholder = /!?\[((?:\\.|[^\\[\]])*)\]\((upload:\d+(?:-\d+){3})\)/g;

/** What became of each upload: its attachment, or null if it was cancelled. */
const outcomes = new Map<string, Attachment | null>();

/** `rewrite` makes the same change to Markdown. */
type Listener = (address: string, attached: Attachment | null, rewrite: (text: string) => string) => void;
const listeners = new Set<Listener>();

/** For an open editor, which replaces a placeholder itself so as not to disturb the typing. */
export function onUploadEnd(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const outcomeOf = (address: string) => outcomes.get(address);

export function noteOutcome(address: string, attached: Attachment | null) {
  outcomes.set(address, attached);
  const rewrite = (text: string) => replaced(text, [address]);
  for (const listener of listeners) listener(address, attached, rewrite);
  rewriteDrafts(rewrite);
}

/** Turns those placeholders into their files. One that has no file, as after a reload, is dropped. */
function replaced(text: string, addresses: string[]): string {
  return text.replace(placeholder, (whole, label: string, address: string) => {
    if (!addresses.includes(address)) return whole;
    const file = outcomes.get(address);
    return file ? `${file.width ? "!" : ""}[${label}](attachment:${file.id})` : "";
  });
}

const addressesIn = (text: string) => [...text.matchAll(placeholder)].map((match) => match[2] ?? "");

export const hasPlaceholders = (text: string) => addressesIn(text).length > 0;

/**
 * Waits for the uploads in a text that someone asked to save, and fails if one does. Returns that text with its files,
 * or nothing if the draft, which `current` reads, has since been discarded or has lost one of them.
 */
export async function whenUploaded(text: string, current: () => string | undefined): Promise<string | undefined> {
  const addresses = addressesIn(text);
  await allEnded(addresses);
  rewriteDrafts((draft) => replaced(draft, addresses));

  const [asked, now] = [replaced(text, addresses), current()];
  const files = addresses.flatMap((address) => outcomes.get(address) ?? []);
  if (now === undefined || files.some(({ id }) => !now.includes(`(attachment:${id})`))) return undefined;
  // An editor also drops the line that a cancelled file stood on.
  return now.replace(/\s/g, "") === asked.replace(/\s/g, "") ? now : asked;
}

function allEnded(addresses: string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const stop = useUploads.subscribe(check);
    function check() {
      const left = useUploads.getState().uploads.filter(({ address }) => addresses.includes(address));
      const failed = left.find(({ failure }) => failure);
      if (left.length > 0 && !failed) return;
      stop();
      if (failed) reject(new Error(`“${failed.name}” was not uploaded. Retry it, or take it out.`));
      else resolve();
    }
    check();
  });
}
