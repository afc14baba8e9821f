import { matchQuery, type Query } from "@tanstack/react-query";
import { changesBetween, foldFrame } from "@/api/cache/changes";
import { advance, unconfirmedIds } from "@/api/cache/fold";
import { isFiltered, type View } from "@/api/cache/view";
import { keys, queryClient, refresh } from "@/api/query-client";
import type { ChangedFrame, ServerFrame } from "@/api/socket/frames";
import { onFrame, socket } from "./connection";
import { pollWhileDisconnected } from "./poll";
import { lookUp, mostCardsPerRequest, updateView, watchedViews } from "./views";

/** Enough to bridge the frames that come while a view is being read. */
const framesKept = 256;
const gatherMs = 40;
const retryFailedReadMs = 3_000;

/** Keeps every watched view of one board level with the server. */
export class Room {
  /** The newest revision that the server has told us of. */
  private rev = 0;
  private log: ChangedFrame[] = [];
  /** Views with a request of ours on its way, which must land before the next is decided. */
  private readonly busy = new Set<Query>();
  private left = false;

  constructor(private readonly boardId: number) {}

  /** Returns the function that leaves again. */
  enter(): () => void {
    const stops = [
      onFrame((frame) => this.hear(frame)),
      pollWhileDisconnected(this.boardId, { onRev: (rev) => this.resume(rev), onGone: () => this.close() }),
      // A view that was just read, or just came back on screen, may be behind already.
      queryClient.getQueryCache().subscribe(({ type, query }) => {
        const relevant = type === "updated" || type === "observerAdded" || type === "observerOptionsUpdated";
        if (relevant && matchQuery({ queryKey: keys.views(this.boardId) }, query)) queueMicrotask(() => this.catchUp());
      }),
    ];
    socket.join(this.boardId);
    return () => {
      this.left = true;
      socket.join(null);
      for (const stop of stops) stop();
    };
  }

  private hear(frame: ServerFrame) {
    if ("board_id" in frame && frame.board_id !== this.boardId) return;
    switch (frame.type) {
      case "subscribed":
        return this.resume(frame.rev);
      case "changed":
        this.log = [...this.log.slice(1 - framesKept), frame];
        for (const id of frame.card_ids) void refresh(keys.card(id));
        void refresh(keys.cardsOf(this.boardId));
        return this.reach(frame.rev);
      case "heartbeat":
        return this.reach(frame.rev ?? 0);
      case "reload":
        this.rev = Math.max(this.rev, frame.rev);
        return this.reload();
      case "unsubscribed":
        return frame.reason && this.close();
      case "error":
        return this.close();
    }
  }

  private reach(rev: number) {
    this.rev = Math.max(this.rev, rev);
    this.catchUp();
  }

  /** Starts over from a revision that no frames led up to. */
  private resume(rev: number) {
    this.rev = rev;
    this.log = [];
    const differs = ({ state }: Query) => state.data && ((state.data as View).rev !== rev || state.error);
    if (watchedViews(this.boardId).some(differs)) this.reload();
  }

  private reload() {
    // A read under way is left to finish, or a busy board would never get one through. catchUp follows it up.
    void queryClient.invalidateQueries({ queryKey: keys.board(this.boardId) }, { cancelRefetch: false });
    void refresh(keys.everyCard);
  }

  /** Forgets the board at once. Reading it again gets the 404 that the page explains. */
  private close() {
    void queryClient.resetQueries({ queryKey: keys.board(this.boardId) });
    void queryClient.resetQueries({ queryKey: keys.everyCard });
  }

  private catchUp() {
    if (this.left) return;
    for (const query of watchedViews(this.boardId)) {
      const view = query.state.data as View | undefined;
      if (!view || view.rev >= this.rev || query.state.fetchStatus !== "idle" || this.busy.has(query)) continue;

      const changes = changesBetween(this.log, view.rev, this.rev);
      if (query.state.error) this.occupy(query, retryFailedReadMs, async () => this.reload());
      else if (!changes) this.reload();
      else if (isFiltered(view.spec)) this.occupy(query, gatherMs, () => this.askAboutChanges(query));
      else updateView(view, (current) => changes.reduce(foldFrame, current));
    }
  }

  private occupy(query: Query, delayMs: number, work: () => Promise<void>) {
    this.busy.add(query);
    setTimeout(async () => {
      if (!this.left) await work().catch(() => this.reload());
      this.busy.delete(query);
      this.catchUp();
    }, delayMs);
  }

  /** A frame cannot say whether a card matches a filter, so one request asks about all that were gathered. */
  private async askAboutChanges(query: Query) {
    const view = query.state.data as View;
    const span = { from: view.rev, rev: this.rev };
    const changes = changesBetween(this.log, span.from, span.rev);
    if (!changes?.length) return;

    const ids = [...new Set([...changes.flatMap((frame) => frame.card_ids), ...unconfirmedIds(view)])];
    if (ids.length > mostCardsPerRequest) return this.reload();
    await lookUp(view, ids, (folded) => advance(folded, span));
  }
}
