import { useEffect } from "react";
import { keys, refresh } from "@/api/query-client";
import { useConnection } from "./connection";

const pollEveryMs = 3_000;

/** For a page that shows other boards' counts, which no frame reports. A hidden tab does not ask. */
export const whileOnScreen = { refetchInterval: pollEveryMs, refetchOnWindowFocus: true } as const;

/** Without a socket no `user_changed` comes, so the inbox, My cards and the list of boards are polled. */
export function useMinePolling() {
  const live = useConnection((connection) => connection === "live");
  useEffect(() => {
    if (live) return;
    const poll = () => document.hidden || refresh(keys.mine, ({ state }) => state.fetchStatus === "idle");
    const timer = setInterval(poll, pollEveryMs);
    return () => clearInterval(timer);
  }, [live]);
}
