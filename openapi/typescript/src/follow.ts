import { on, once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import type { Client } from "openapi-fetch";
import WebSocket from "ws";
import { BoardCopy, type LiveBoard } from "./live-board.js";
import { LanewayError, type Schemas } from "./reply.js";
import { backoff, maxAttempts } from "./retry.js";
import type { paths } from "./schema.gen.js";

/** Well past the 20 seconds between heartbeats. */
const longestSilence = 45_000;

interface Server {
  api: Client<paths>;
  baseUrl: string;
  token: string;
}

interface Frame {
  type: string;
  from?: number;
  rev: number;
}

export async function* followBoard(server: Server, id: number, signal?: AbortSignal): AsyncGenerator<LiveBoard> {
  const held = new BoardCopy(server.api, id, signal);
  let begun = false;
  for (let failures = 1; ; failures++) {
    try {
      for await (const board of followOnce(server, held)) {
        begun = true;
        failures = 1;
        yield board;
      }
    } catch (error) {
      signal?.throwIfAborted();
      // The API says more plainly than a closed socket whether there is any use in going on.
      await held.readBoard().catch((refusal: unknown) => {
        if (!begun || isFinal(refusal)) throw refusal;
      });
      if (!begun && failures === maxAttempts) throw error;
      await pause(backoff(failures), undefined, { signal });
    }
  }
}

const isFinal = (error: unknown) =>
  error instanceof LanewayError && [401, 403, 404].includes(error.problem.status) && error.problem.code !== "";

/** Lasts for one connection, and throws when that ends. */
async function* followOnce(server: Server, held: BoardCopy): AsyncGenerator<LiveBoard> {
  let board: Schemas["Board"] | undefined;
  let told = 0;
  for await (const { type, from, rev } of frames(server, held.id, held.signal)) {
    if (["error", "unsubscribed", "rate_limited"].includes(type)) throw new Error(`The socket answered ${type}.`);
    if (!["subscribed", "reload", "changed", "heartbeat"].includes(type)) continue;
    const boardChanged = type === "subscribed" || type === "reload" || (from ?? rev) !== told;
    told = rev;
    if (!boardChanged && rev <= held.rev) continue;
    // Cards come first, so that the board has every column that they name.
    await held.readCards();
    if (boardChanged || !board) board = await held.readBoard();
    yield held.snapshot(board);
  }
  throw new Error("The socket closed.");
}

async function* frames({ baseUrl, token }: Server, id: number, signal?: AbortSignal): AsyncGenerator<Frame> {
  const socket = new WebSocket(`${baseUrl.replace(/^http/, "ws")}/api/v1/ws`);
  const silence = setTimeout(() => socket.terminate(), longestSilence);
  // Without a listener, an error after the loop has ended would stop the process.
  socket.on("error", () => {}).on("message", () => silence.refresh());
  try {
    await once(socket, "open", { signal });
    socket.send(JSON.stringify({ type: "auth", token }));
    socket.send(JSON.stringify({ type: "subscribe", board_id: id }));
    for await (const [text] of on(socket, "message", { signal, close: ["close"] })) yield JSON.parse(String(text));
  } finally {
    clearTimeout(silence);
    socket.terminate();
  }
}
