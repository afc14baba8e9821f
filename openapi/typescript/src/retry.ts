import { setTimeout as pause } from "node:timers/promises";

export const maxAttempts = 6;
const passingStatuses = [429, 502, 503, 504];

/** In milliseconds. It doubles from about half a second to about half a minute. */
export const backoff = (failures: number) => 500 * 2 ** Math.min(failures - 1, 6) * (1 + Math.random() / 4);

export const withRetries = (send: typeof fetch) => async (request: Request) => {
  if (request.method !== "GET" && !request.headers.has("Idempotency-Key")) {
    request.headers.set("Idempotency-Key", crypto.randomUUID());
  }
  for (let attempt = 1; attempt < maxAttempts; attempt++) {
    const reply = await send(request.clone()).catch(() => request.signal.throwIfAborted());
    if (reply && !passingStatuses.includes(reply.status)) return reply;
    await reply?.body?.cancel();
    const wait = Math.max(backoff(attempt), retryAfter(reply?.headers.get("Retry-After") ?? ""));
    await pause(wait, undefined, { signal: request.signal });
  }
  return send(request);
};

function retryAfter(header: string): number {
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now() || 0;
  return wait + 1; // a timer can fire up to a millisecond early
}
