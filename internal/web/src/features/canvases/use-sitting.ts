import { hashKey } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { canvasQuery, releaseLease, takeLease } from "@/api/canvases";
import { useDraft } from "@/api/drafts";
import { queryClient } from "@/api/query-client";
import { useUser } from "@/api/session";
import type { Canvas } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";
import { Sitting, type Sketch } from "./sitting";
import { refreshLease, useHolder } from "./use-lease";

const activity = ["pointerdown", "pointermove", "keydown", "wheel"];

export const useSketch = (canvasId: number) => useDraft<Sketch>(`canvas.${canvasId}`);

/** Whose turn it is at a canvas, and the way to take ours. */
export function useSitting(canvas: Canvas) {
  const me = useUser();
  const holder = useHolder(canvas);
  const [draft, setDraft] = useSketch(canvas.id);
  const [sitting, setSitting] = useState<Sitting>();
  const starting = useRef<Promise<Sitting>>(undefined);
  const onScreen = useRef(false);

  async function begin(): Promise<Sitting> {
    const { lease, version } = await takeLease(canvas.id).finally(() => refreshLease(canvas.id));
    try {
      const current =
        version === canvas.version ? canvas : await queryClient.fetchQuery(canvasQuery(canvas.board_id, canvas.id));
      if (draft && draft.version !== current.version)
        throw new Error("Someone else has changed the canvas since your drawing.");
      const next = new Sitting(canvas.id, lease, current, setDraft, (reason) => {
        setSitting(undefined);
        if (reason) toast({ title: "You are no longer editing", detail: reason });
      });
      if (draft) next.replace(draft);
      if (onScreen.current) setSitting(next);
      else void next.finish();
      return next;
    } catch (error) {
      await releaseLease(canvas.id, lease);
      throw error;
    }
  }

  useEffect(() => {
    onScreen.current = true;
    return () => {
      onScreen.current = false;
    };
  }, []);

  useEffect(() => {
    if (!sitting) return;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    for (const type of activity) addEventListener(type, () => sitting.markActive(), options);
    addEventListener("online", () => sitting.sync(), options);
    addEventListener("pagehide", () => sitting.end(), options);
    document.addEventListener(
      "visibilitychange",
      () => document.hidden && sitting.state.getState().isUnsaved && sitting.sync(),
      options,
    );
    return () => {
      listening.abort();
      void sitting.finish();
    };
  }, [sitting]);

  // The server's answer decides whether our turn is really over.
  const inQuestion = Boolean(canvas.archived_at) || (holder !== undefined && holder.id !== me.id);
  useEffect(() => {
    if (inQuestion) void sitting?.sync();
  }, [inQuestion, sitting]);

  // A save can go through as the page closes, before its draft is cleared.
  const wasSaved = !sitting && draft !== null && contentOf(draft) === contentOf(canvas);
  useEffect(() => {
    if (wasSaved) setDraft(() => null);
  }, [wasSaved, setDraft]);

  return {
    sitting,
    /** Whoever has the lease, when this page does not. It may be us, in another tab. */
    holder: sitting ? undefined : holder,
    /** A drawing of ours that was never saved. */
    leftover: sitting || wasSaved || holder?.id === me.id ? null : draft,
    dropLeftover: () => setDraft(() => null),
    start() {
      starting.current ??= begin().finally(() => {
        starting.current = undefined;
      });
      return starting.current;
    },
  };
}

/** PostgreSQL reorders an object's keys, and hashKey sorts them. */
const contentOf = ({ title, scene }: Sketch) => hashKey([title, scene]);
