import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { fetchUntilAnswered, orConfirm, useUnconfirmed } from "./outcome";
import { ApiError, UnknownOutcome } from "./problem";

vi.stubGlobal("navigator", { onLine: true });
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const problem = (status: number, code: string) => () =>
  Response.json({ status, code, detail: code }, { status, headers: { "Content-Type": "application/problem+json" } });
const ok = () => Response.json({ id: 7 });
const proxyPage = () => new Response("<h1>Bad Gateway</h1>", { status: 502 });
const brokenOff = () => new Response(new ReadableStream({ pull: (stream) => stream.error(new TypeError()) }));
const lost = () => {
  throw new TypeError("Failed to fetch");
};

/** Sends one write to a server that gives these replies in turn, and then the last for ever. */
function write(...replies: (() => Response)[]) {
  const seen: { body: string; unconfirmed: number }[] = [];
  const request = new Request("http://127.0.0.1/cards", { method: "POST", body: "Alpha" });
  const reply = fetchUntilAnswered(request, async (attempt) => {
    seen.push({ body: await attempt.text(), unconfirmed: useUnconfirmed.getState() });
    return (replies[seen.length - 1] ?? replies.at(-1) ?? lost)();
  });
  return { reply, seen };
}

async function outcomeOf(promise: Promise<unknown>): Promise<unknown> {
  let outcome: { value: unknown } | undefined;
  const settle = (value: unknown) => {
    outcome = { value };
  };
  promise.then(settle, settle);
  while (!outcome) {
    // So that half a day of repeats takes few steps.
    vi.setSystemTime(Date.now() + (useUnconfirmed.getState() > 0 ? 3_600_000 : 0));
    await vi.advanceTimersToNextTimerAsync();
  }
  expect(useUnconfirmed.getState()).toBe(0);
  return outcome.value;
}

test("a write is repeated through every kind of silence, and is unconfirmed once a repeat has failed", async () => {
  const { reply, seen } = write(lost, brokenOff, proxyPage, problem(503, "busy"), problem(429, "rate_limited"), ok);
  expect(await outcomeOf(reply.then((response) => response.json()))).toEqual({ id: 7 });
  expect(seen).toEqual([0, 0, 1, 1, 1, 1].map((unconfirmed) => ({ body: "Alpha", unconfirmed })));
});

test.each([
  [409, "wip_limit"],
  [429, "rate_limited"],
  [500, "internal"],
  [502, "github_unavailable"],
])("%i %s is an answer", async (status, code) => {
  const { reply, seen } = write(problem(status, code));
  expect(await outcomeOf(reply)).toMatchObject({ status, message: code });
  expect(seen).toHaveLength(1);
});

test("the outcome stays unknown if the sender is signed out, or the key would expire", async () => {
  expect(await outcomeOf(write(lost, problem(401, "unauthenticated")).reply)).toBeInstanceOf(UnknownOutcome);
  expect(await outcomeOf(write(lost).reply)).toBeInstanceOf(UnknownOutcome);
});

test("only the refusal of a repeat is checked against the truth", async () => {
  const taken = problem(409, "email_taken");
  const [holds, fails] = [() => Promise.resolve(), () => Promise.reject(new ApiError(401))];
  expect(await outcomeOf(orConfirm(write(lost, taken).reply, holds))).toBeUndefined();
  expect(await outcomeOf(orConfirm(write(lost, taken).reply, fails))).toMatchObject({ status: 409 });
  expect(await outcomeOf(orConfirm(write(taken).reply, holds))).toMatchObject({ status: 409 });
});
