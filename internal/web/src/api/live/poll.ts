import { api, byId } from "@/api/client";
import { isRefusal, unwrap } from "@/api/problem";
import { socket, useConnection } from "./connection";

const pollEveryMs = 2_000;
const timeoutMs = 10_000;

/** Asks for the board's revision whenever there is no socket to tell it. Returns the function that stops. */
export function pollWhileDisconnected(boardId: number, handlers: { onRev(rev: number): void; onGone(): void }) {
  const stopped = new AbortController();
  const needed = () => useConnection.getState() !== "live" && !stopped.signal.aborted;
  let timer = setTimeout(poll, pollEveryMs);

  async function poll() {
    if (needed()) await ask();
    if (!stopped.signal.aborted) timer = setTimeout(poll, pollEveryMs);
  }

  async function ask() {
    const signal = AbortSignal.any([stopped.signal, AbortSignal.timeout(timeoutMs)]);
    try {
      const { rev } = await unwrap(api.GET("/api/v1/boards/{id}", { ...byId(boardId), signal }));
      if (!needed()) return;
      // A server that has just come back deserves one more try before the socket is called blocked.
      const cameBack = useConnection.getState() === "offline";
      useConnection.setState(cameBack ? "reconnecting" : "polling");
      if (cameBack) socket.retryNow();
      handlers.onRev(rev);
    } catch (error) {
      if (isRefusal(error)) handlers.onGone();
      else if (needed()) useConnection.setState("offline");
    }
  }

  return () => {
    stopped.abort();
    clearTimeout(timer);
  };
}
