import createClient, { type Client } from "openapi-fetch";
import { followBoard } from "./follow.js";
import type { LiveBoard } from "./live-board.js";
import { withRetries } from "./retry.js";
import type { paths } from "./schema.gen.js";

export type { LiveBoard } from "./live-board.js";
export { LanewayError, pages, type Schemas, unwrap } from "./reply.js";
export type { components, operations, paths } from "./schema.gen.js";

export interface Laneway extends Client<paths> {
  /**
   * Gives a board, and gives it again after each change. Changes that come quickly are merged. Once it has begun, it
   * reconnects for as long as it takes. It throws when the signal aborts, or the server refuses the token or the board.
   */
  followBoard(id: number, options?: { signal?: AbortSignal }): AsyncGenerator<LiveBoard>;
}

/**
 * A client for the server that people reach at `url`. It sends a request up to six times while the server is busy or
 * out of reach, and waits at least as long as Retry-After says. Each write gets an Idempotency-Key unless it has one.
 */
export function connect(url: string, token: string, options: { fetch?: typeof fetch } = {}): Laneway {
  // Or "localhost:8080" would be retried like a lost connection.
  if (!/^\s*https?:\/\//i.test(url)) {
    throw new TypeError(`The server's address must start with https:// or http://, and is "${url}".`);
  }
  token = token.trim(); // one that was read from a file ends in a newline, which the socket would refuse
  const baseUrl = new URL(url).href.replace(/\/+$/, "");
  const api = createClient<paths>({
    baseUrl,
    headers: { Authorization: `Bearer ${token}` },
    fetch: withRetries(options.fetch ?? fetch),
  });
  return { ...api, followBoard: (id, { signal } = {}) => followBoard({ api, baseUrl, token }, id, signal) };
}
