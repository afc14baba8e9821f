import { hashKey } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { canvasQuery, releaseLease, takeLease } from "@/api/canvases";
import { useDraft } from "@/api/drafts";
import { queryClient } from "@/api/query-client";
import { useUser } from "@/api/session";
import type { Canvas } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";
import { type CanvasContent, EditSession } from "./edit-session";
import { forgetLease, refreshLease, unreleasedLease, useHolder } from "./use-lease";

const activity = ["pointerdown", "pointermove", "keydown", "wheel"];

export const useCanvasDraft = (canvasId: number) => useDraft<CanvasContent>(`canvas.${canvasId}`);

/** Who is editing a canvas, and the way to start editing it. */
export function useEditSession(canvas: Canvas) {
  const me = useUser();
  const holder = useHolder(canvas);
  const [draft, setDraft] = useCanvasDraft(canvas.id);
  const [editSession, setEditSession] = useState<EditSession>();
  const starting = useRef<Promise<EditSession>>(undefined);
  const [isStarting, setIsStarting] = useState(false);
  const onScreen = useRef(false);

  async function begin(): Promise<EditSession> {
    const { lease, version } = await takeLease(canvas.id, unreleasedLease(canvas.id)).finally(() =>
      refreshLease(canvas.id),
    );
    forgetLease(canvas.id);
    try {
      const current =
        version === canvas.version ? canvas : await queryClient.fetchQuery(canvasQuery(canvas.board_id, canvas.id));
      if (draft && draft.version !== current.version)
        throw new Error("Someone else has changed the canvas since your drawing.");
      const next = new EditSession(canvas.id, lease, current, setDraft, (reason) => {
        setEditSession(undefined);
        if (reason) toast({ tone: "danger", title: "You are no longer editing", detail: reason });
      });
      if (draft) next.replace(draft);
      if (onScreen.current) setEditSession(next);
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
    if (!editSession) return;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    for (const type of activity) addEventListener(type, () => editSession.markActive(), options);
    addEventListener("online", () => editSession.sync(), options);
    addEventListener("pagehide", () => editSession.end(), options);
    document.addEventListener(
      "visibilitychange",
      () => document.hidden && editSession.state.getState().isUnsaved && editSession.sync(),
      options,
    );
    return () => {
      listening.abort();
      void editSession.finish();
    };
  }, [editSession]);

  // The server's answer decides whether the session is really over.
  const mayHaveEnded = Boolean(canvas.archived_at) || (holder !== undefined && holder.id !== me.id);
  useEffect(() => {
    if (mayHaveEnded) void editSession?.sync();
  }, [mayHaveEnded, editSession]);

  // A save can go through as the page closes, before its draft is cleared.
  const wasSaved = !editSession && draft !== null && contentOf(draft) === contentOf(canvas);
  useEffect(() => {
    if (wasSaved) setDraft(() => null);
  }, [wasSaved, setDraft]);

  return {
    editSession,
    /** Whoever has the lease, when this page does not. It may be us, in another tab. */
    holder: editSession ? undefined : holder,
    /** A drawing of ours that was never saved. */
    unsaved: editSession || wasSaved || holder?.id === me.id ? null : draft,
    discardUnsaved: () => setDraft(() => null),
    isStarting,
    start() {
      setIsStarting(true);
      starting.current ??= begin().finally(() => {
        starting.current = undefined;
        setIsStarting(false);
      });
      return starting.current;
    },
  };
}

/** PostgreSQL reorders an object's keys, and hashKey sorts them. */
const contentOf = ({ title, scene }: CanvasContent) => hashKey([title, scene]);
