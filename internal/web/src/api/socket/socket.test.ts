import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { ClientFrame, ServerFrame } from "./frames";
import { Socket } from "./socket";

let wires: FakeWire[];

class FakeWire {
  sent: ClientFrame[] = [];
  closed = false;
  onopen?: () => void;
  onmessage?: (event: { data: string }) => void;
  onclose?: (event: { code: number }) => void;

  constructor() {
    wires.push(this);
  }
  send(data: string) {
    this.sent.push(JSON.parse(data));
  }
  close() {
    this.closed = true;
  }
  say(frame: ServerFrame) {
    this.onmessage?.({ data: JSON.stringify(frame) });
  }
  accept() {
    this.onopen?.();
    this.say({ type: "ready" });
    return this;
  }
}

const wire = () => wires.at(-1) as FakeWire;
const subscribe = (board_id: number) => ({ type: "subscribe", board_id, deltas: true });

function start() {
  let token = "first";
  const options = {
    url: "ws://laneway.test/api/v1/ws",
    token: () => token,
    renewToken: async () => {
      token = "second";
    },
    onState: vi.fn(),
    onFrame: vi.fn(),
  };
  const socket = new Socket(options);
  socket.join(7);
  socket.start();
  wire().accept().say({ type: "subscribed", board_id: 7, rev: 1 });
  return { socket, ...options };
}

beforeEach(() => {
  wires = [];
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeWire);
});

afterEach(() => {
  vi.clearAllTimers();
  vi.restoreAllMocks();
});

test("authenticates first, then joins the room", () => {
  const { onState } = start();
  expect(wire().sent).toEqual([{ type: "auth", token: "first", digests: true }, subscribe(7)]);
  expect(onState.mock.calls.flat()).toEqual(["connecting", "open"]);
});

test.each([
  [0, [250, 500, 1000, 2000, 4000, 7500, 7500]],
  [1, [500, 1000, 2000, 4000, 8000, 15000, 15000]],
])("backs off up to a ceiling, with jitter %d", (random, expected) => {
  vi.spyOn(Math, "random").mockReturnValue(random);
  start();
  const waits = expected.map(() => {
    const [lostAt, before] = [Date.now(), wires.length];
    wire().onclose?.({ code: 1006 });
    while (wires.length === before) vi.advanceTimersToNextTimer();
    return Date.now() - lostAt;
  });
  expect(waits).toEqual(expected);
});

test("comes back to its room with a renewed token after 4401", async () => {
  start();
  wire().onclose?.({ code: 4401 });
  await vi.advanceTimersByTimeAsync(500);
  expect(wire().accept().sent).toEqual([{ type: "auth", token: "second", digests: true }, subscribe(7)]);
});

test("stays while heartbeats come, and gives up a wire that was silent through a sleep", () => {
  const { onState } = start();
  for (let beat = 0; beat < 5; beat++) {
    vi.advanceTimersByTime(25_000);
    wire().say({ type: "heartbeat", rev: 1 });
  }
  expect(wire().closed).toBe(false);

  vi.setSystemTime(Date.now() + 3_600_000);
  vi.advanceTimersByTime(2_500);
  expect([wires[0]?.closed, wires.length, onState.mock.lastCall]).toEqual([true, 2, ["down"]]);
});

test("notices silence within 30 seconds", () => {
  const { onState } = start();
  vi.advanceTimersByTime(30_000);
  expect([wires[0]?.closed, onState.mock.lastCall]).toEqual([true, ["down"]]);
});

test("on waking, keeps a wire that answers, drops one that does not, and replaces one that is overdue at once", () => {
  const { socket } = start();
  socket.probe();
  socket.probe();
  expect(wire().sent.slice(2)).toEqual([{ type: "auth", token: "first", digests: true }]);
  wire().say({ type: "ready" });
  vi.advanceTimersByTime(5_000);
  expect(wire().closed).toBe(false);

  socket.probe();
  vi.advanceTimersByTime(5_000);
  expect(wires.map(({ closed }) => closed)).toEqual([true, false]);

  wire().accept();
  vi.setSystemTime(Date.now() + 3_600_000);
  socket.probe();
  expect(wires.map(({ closed }) => closed)).toEqual([true, true, false]);
});

test("resends only what is unanswered after rate_limited", () => {
  const { socket } = start();
  socket.reauthenticate();
  socket.join(8);
  wire().say({ type: "ready" });
  wire().say({ type: "rate_limited", retry_after_ms: 140 });
  wire().sent = [];
  vi.advanceTimersByTime(139);
  expect(wire().sent).toEqual([]);
  vi.advanceTimersByTime(1);
  expect(wire().sent).toEqual([subscribe(8)]);
});

test("keeps the old room's heartbeat from the new room", () => {
  const { socket, onFrame } = start();
  socket.join(8);
  onFrame.mockClear();
  wire().say({ type: "heartbeat", rev: 99 });
  expect(onFrame).not.toHaveBeenCalled();
});

test("does nothing more once stopped", () => {
  const { socket } = start();
  wire().onclose?.({ code: 1001 });
  socket.stop();
  socket.retryNow();
  vi.advanceTimersByTime(120_000);
  expect(wires).toHaveLength(1);
});
