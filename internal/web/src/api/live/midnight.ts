import { useEffect } from "react";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import { todayIn } from "@/api/time-zones";
import type { Board } from "@/api/types";

const minuteMs = 60_000;
/** So that a clock that is a little fast does not ask too soon. */
const graceMs = 2_000;

/**
 * Reads the board again when its day ends, since cards become overdue then and no frame says so.
 * Looking at the clock each minute also copes with a laptop that slept through midnight.
 */
export function useMidnightRefresh(board: Board | undefined) {
  const { id, time_zone, today } = board ?? {};
  useEffect(() => {
    if (!id || !time_zone) return;
    let timer: number;
    const wait = () => {
      timer = window.setTimeout(look, minuteMs - (Date.now() % minuteMs) + graceMs);
    };
    const look = () => {
      wait();
      // If this fails, the next minute tries again.
      if (todayIn(time_zone) !== today) void Promise.allSettled([refreshIfDayEnded(id, today)]);
    };
    wait();
    return () => clearTimeout(timer);
  }, [id, time_zone, today]);
}

/** The server's clock decides, so a wrong one here costs a small request and no reload. */
async function refreshIfDayEnded(boardId: number, shown: string | undefined) {
  const { today } = await unwrap(api.GET("/api/v1/boards/{id}", byId(boardId)));
  if (today !== shown) await Promise.all([keys.board(boardId), keys.everyCard, keys.mine].map((key) => refresh(key)));
}
