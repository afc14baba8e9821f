import { create } from "zustand";
import { socketUrl } from "@/api/base";
import { api } from "@/api/client";
import { keys, queryClient, refresh } from "@/api/query-client";
import { renewSession, useSession } from "@/api/session";
import type { ServerFrame } from "@/api/socket/frames";
import { Socket } from "@/api/socket/socket";
import { noteEpoch } from "./epoch";

/** "polling": HTTP works but the socket does not. "offline": neither does. */
export type Connection = "connecting" | "live" | "reconnecting" | "polling" | "offline";

export const useConnection = create<Connection>(() => "connecting");

/** What a `user_changed` can say that it is only about. */
const partsOfMine = { cards: keys.myCards, inbox: keys.inbox, teams: keys.teams };

const listeners = new Set<(frame: ServerFrame) => void>();

/** Calls the listener with every frame from the server until the returned function is called. */
export function onFrame(listener: (frame: ServerFrame) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const socket = new Socket({
  url: socketUrl,
  token: () => useSession.getState().token ?? "",
  renewToken: renewSession,
  onState(state) {
    if (state !== "down") useConnection.setState(state === "open" ? "live" : "connecting");
    else useConnection.setState((was) => (was === "live" || was === "connecting" ? "reconnecting" : was));
  },
  onFrame(frame) {
    if ("epoch" in frame) noteEpoch(frame.epoch);
    // A new socket may have missed a user_changed.
    if (frame.type === "ready") void refresh(keys.mine);
    if (frame.type === "user_changed") void refresh(frame.only ? partsOfMine[frame.only] : keys.mine);
    // What could not be read while the connection was down needs no "Try again" now.
    if (frame.type === "ready") void queryClient.invalidateQueries({ predicate: ({ state }) => state.error !== null });
    for (const listener of listeners) listener(frame);
  },
});

/** Ties the socket and the cache to whoever is signed in. */
export function followSession() {
  addEventListener("online", () => socket.retryNow());
  addEventListener("offline", () => socket.reconnectNow());
  document.addEventListener("visibilitychange", () => document.hidden || socket.probe());
  addEventListener("focus", () => socket.probe());
  api.use({ onResponse: ({ response }) => noteEpoch(response.headers.get("Laneway-Epoch")) });
  useSession.subscribe((now, before) => {
    const sameUser = now.user?.id === before.user?.id;
    if (before.user && !sameUser) queryClient.clear();
    if (!now.user || now.needsSecondFactor) socket.stop();
    else if (!sameUser || before.needsSecondFactor) socket.start();
    else if (now.token !== before.token) socket.reauthenticate();
  });
}
