import { newIdempotencyKey } from "@/api/idempotent";
import { ApiError, hasStatus } from "@/api/problem";
import { renewSession, useSession } from "@/api/session";
import type { Attachment } from "@/api/types";
import { type FileOwner, fileWrites, refreshFiles } from "./attachments";
import { checkFile, NoRoom } from "./check-file";
import { noteOutcome } from "./placeholders";
import { sendFile } from "./send-file";
import { type Upload, useUploads } from "./upload-store";

/** A browser has six connections to a server, and the board needs some. */
const mostAtOnce = 2;
const waiting: (() => Promise<void>)[] = [];
let running = 0;

function enqueue(job: () => Promise<void>) {
  waiting.push(job);
  startNext();
}

function startNext() {
  const job = running < mostAtOnce && waiting.shift();
  if (!job) return;
  running++;
  void job().finally(() => {
    running--;
    startNext();
  });
}

const change = (update: (uploads: Upload[]) => Upload[]) =>
  useUploads.setState(({ uploads }) => ({ uploads: update(uploads) }));

/** Starts to attach a file. Every attempt has the same Idempotency-Key, so a lost reply cannot attach it twice. */
export function upload(owner: FileOwner, file: File, forComment = false): Upload {
  const idempotencyKey = newIdempotencyKey();
  const address = `upload:${idempotencyKey}`;
  const query = new URLSearchParams({ name: file.name, ...(forComment && { for_comment: "true" }) });
  const path = `/${owner.kind}s/${owner.id}/attachments?${query}`;
  const cancelled = new AbortController();
  const { signal } = cancelled;
  let isChecked = false;

  const show = (news: Partial<Upload>) =>
    change((uploads) => uploads.map((other) => (other.address === address ? { ...other, ...news } : other)));
  const send = () => sendFile({ path, file, idempotencyKey, signal, onProgress: (percent) => show({ percent }) });

  function end(attached: Attachment | null) {
    noteOutcome(address, attached);
    change((uploads) => uploads.filter((other) => other.address !== address));
  }

  async function attempt() {
    // After a lost reply the file may itself be what fills the board.
    if (!isChecked) await checkFile(file, owner.boardId, signal);
    isChecked = true;
    const attached = await send().catch(async (error: unknown) => {
      if (hasStatus(error, 401)) await renewSession();
      else if (!hasStatus(error, 0)) throw error;
      return send();
    });
    if (!signal.aborted) await refreshFiles(owner);
    if (signal.aborted) await fileWrites(owner).remove(attached.id);
    else end(attached);
  }

  function start() {
    show({ percent: 0, failure: undefined });
    enqueue(() => attempt().catch((error: Error) => show({ failure: failureOf(error) })));
  }

  function cancel() {
    cancelled.abort();
    end(null);
  }

  const { name, size } = file;
  const started = { address, owner, name, size, forComment, percent: 0, retry: start, cancel };
  change((uploads) => [...uploads, started]);
  start();
  return started;
}

function failureOf(error: Error): Upload["failure"] {
  if (hasStatus(error, 413) && !error.problem)
    return { message: "It is too large for a proxy in front of Laneway.", retryable: false };
  // Someone can make room or restore the card, and a pasted image may have no other copy.
  const isMendable =
    error instanceof NoRoom ||
    hasStatus(error, 409) ||
    (hasStatus(error, 413) && error.problem?.code === "quota_exceeded");
  return { message: error.message, retryable: isMendable || (error instanceof ApiError && error.retryable) };
}

addEventListener("beforeunload", (event) => {
  if (useUploads.getState().uploads.some(({ failure }) => !failure)) event.preventDefault();
});

// Whoever signs in next did not ask for these.
useSession.subscribe((now, before) => {
  if (now.user?.id !== before.user?.id) for (const { cancel } of useUploads.getState().uploads) cancel();
});
