import { create } from "zustand";
import { ApiError, hasStatus, isRefusal, UnknownOutcome } from "./problem";

const pausesMs = [250, 1_000, 2_000, 4_000];
const firstTimeoutMs = 15_000;
/** Well short of the day after which the server forgets a key, and would do the write again. */
const giveUpAfterMs = 12 * 3_600_000;

/** How many writes still have an unknown outcome after their first retry. */
export const useUnconfirmed = create<number>(() => 0);

/** Errors that answered a retry. Unless the write took an Idempotency-Key, its own earlier attempt may be the cause. */
const refusedRepeats = new WeakSet<object>();

/**
 * Sends a write until the server says what became of it, so that a caller's error means that it was not made.
 * Every attempt must carry the same Idempotency-Key, or be safe to repeat.
 */
export async function untilAnswered<Reply>(send: () => Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
  const began = Date.now();
  const wasOffline = !navigator.onLine;
  let counted = false;
  try {
    for (let repeats = 0; ; repeats++) {
      try {
        return await send();
      } catch (error) {
        if (signal?.aborted) throw error;
        if (repeats === 0 && (!isUnanswered(error) || (wasOffline && hasStatus(error, 0)))) throw error;
        if (hasStatus(error, 401) || hasStatus(error, 500)) throw new UnknownOutcome();
        if (isRefusal(error)) refusedRepeats.add(error as ApiError);
        if (!isUnanswered(error) && !hasStatus(error, 429)) throw error;
        // A quick retry usually gets an answer, and then the user need not be told.
        if (!counted && (repeats > 0 || Date.now() - began >= firstTimeoutMs)) {
          counted = true;
          useUnconfirmed.setState((count) => count + 1);
        }
        // A server that is up but busy asks for a wait of one second.
        await pause(repeats + Number(!hasStatus(error, 0)));
      }
      if (Date.now() - began > giveUpAfterMs) throw new UnknownOutcome();
    }
  } finally {
    if (counted) useUnconfirmed.setState((count) => count - 1);
  }
}

/** A fetch for writes, through untilAnswered. An attempt that hangs is ended, and the next gets twice as long. */
export function fetchUntilAnswered(request: Request, send: (request: Request) => Promise<Response> = fetch) {
  let timeoutMs = firstTimeoutMs;
  return untilAnswered(async () => {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await send(new Request(request.clone(), { signal: AbortSignal.any([request.signal, timeout]) }));
      if (!response.ok) throw await errorIn(response);
      // A reply can also break off halfway.
      const body = await response.text();
      return new Response(body || null, response);
    } catch (error) {
      if (timeout.aborted) timeoutMs *= 2;
      throw error instanceof ApiError ? error : new ApiError(0);
    }
  }, request.signal);
}

/** For a request that is safe to repeat, and which a person who is not signed in should not wait on for long. */
export async function withQuickRepeats<Reply>(send: () => Promise<Reply>, repeats = 0): Promise<Reply> {
  try {
    return await send();
  } catch (error) {
    if (repeats === 2 || !isUnanswered(error)) throw error;
    await pause(repeats);
    return withQuickRepeats(send, repeats + 1);
  }
}

/**
 * For a write that takes no key, and that works only once. If a repeat of it is refused, `confirm` tells whether
 * the lost attempt went through, by succeeding.
 */
export async function orConfirm(write: Promise<unknown>, confirm: () => Promise<unknown>): Promise<void> {
  try {
    await write;
  } catch (error) {
    if (!refusedRepeats.has(error as ApiError)) throw error;
    await untilAnswered(confirm).catch((failure: unknown) => {
      throw isRefusal(failure) ? error : new UnknownOutcome();
    });
  }
}

/** A secret is shown once, so if its reply was lost, what was made is deleted and made again. */
export async function withFreshSecret<Created>(
  create: () => Promise<Created>,
  remove: (id: number) => Promise<unknown>,
): Promise<Created> {
  try {
    return await create();
  } catch (error) {
    if (!hasStatus(error, 409) || error.problem?.code !== "secret_not_repeated" || !error.problem.id) throw error;
    await remove(error.problem.id);
    return withFreshSecret(create, remove);
  }
}

/** No reply, a proxy's error page, or a server that lost its database, perhaps just after a commit. */
export function isUnanswered(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  return error.problem ? error.problem.code === "busy" : error.status === 0 || error.status > 500;
}

export async function errorIn(response: Response): Promise<ApiError> {
  const isProblem = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  return new ApiError(response.status, isProblem ? await response.json() : undefined);
}

/** With jitter, so that a server that comes back is not met by everyone at once. */
function pause(step: number): Promise<void> {
  const ms = pausesMs[Math.min(step, pausesMs.length - 1)] ?? 0;
  return new Promise((resolve) => setTimeout(resolve, ms * (1 + Math.random() / 4)));
}
