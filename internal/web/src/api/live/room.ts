import { matchQuery, type Query } from "@tanstack/react-query";
import { advancePast, changesBetween, foldFrame } from "@/api/cache/changes";
import { unconfirmedIds } from "@/api/cache/fold";
import { isFiltered, outdated, type View } from "@/api/cache/view";
import { keys, queryClient, refresh } from "@/api/query-client";
import type { ChangedFrame, ServerFrame } from "@/api/socket/frames";
import { onFrame, socket } from "./connection";
import { refreshDocuments } from "./documents";
import { onNewEpoch } from "./epoch";
import { pollWhileDisconnected } from "./poll";
import { usePresence } from "./presence";
import { filterKeyOf, lookUp, mostCardsPerRequest, updateView, watchedViews } from "./views";

/** Enough to bridge the frames that come while a view is being read. */
const framesKept = 256;
const batchMs = 40;
const retryFailedReadMs = 3_000;

/** Keeps every watched view of one board up to date with the server. */
export class Room {
  /** The newest revision that the server has told us of. */
  private rev = 0;
  private log: ChangedFrame[] = [];
  /** The filter keys that have a request in flight, which must finish before the next one is planned. */
  private readonly busy = new Set<string>();
  private left = false;

  constructor(private readonly boardId: number) {}

  /** Returns the function that leaves again. */
  enter(): () => void {
    const stops = [
      onFrame((frame) => this.handleFrame(frame)),
      onNewEpoch(() => this.startFrom(0)),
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
      usePresence.setState({ userIds: [] });
      for (const stop of stops) stop();
    };
  }

  private handleFrame(frame: ServerFrame) {
    if ("board_id" in frame && frame.board_id !== this.boardId) return;
    switch (frame.type) {
      case "subscribed":
        return this.resume(frame.rev);
      case "changed":
        this.log = [...this.log.slice(1 - framesKept), frame];
        for (const id of frame.card_ids) void refresh(keys.card(id));
        void refresh(keys.cardsOf(this.boardId));
        refreshDocuments(frame);
        return this.noteRevision(frame.rev);
      case "heartbeat":
        return this.noteRevision(frame.rev ?? 0);
      case "presence":
        return usePresence.setState({ userIds: frame.user_ids });
      case "reload":
        this.startFrom(frame.rev);
        return this.reload();
      case "unsubscribed":
        return frame.reason && this.close();
      case "error":
        return this.close();
    }
  }

  private noteRevision(rev: number) {
    this.rev = Math.max(this.rev, rev);
    this.catchUp();
  }

  /** Starts over from a revision that no frames led up to. After a failover it can be a lower one. */
  private startFrom(rev: number) {
    this.rev = rev;
    this.log = [];
  }

  private resume(rev: number) {
    this.startFrom(rev);
    const differs = ({ state }: Query) => state.data && ((state.data as View).rev !== rev || state.error);
    if (watchedViews(this.boardId).some(differs)) this.reload();
  }

  private reload() {
    // A view that is being read is left to finish, or a busy board would never get one through. catchUp follows it up.
    const views = { queryKey: keys.views(this.boardId) };
    void queryClient.invalidateQueries(views, { cancelRefetch: false });
    void refresh(keys.board(this.boardId), (query) => !matchQuery(views, query));
    void refresh(keys.everyCard);
  }

  /** Forgets the board at once. Reading it again gets the 404 that the page explains. */
  private close() {
    void queryClient.resetQueries({ queryKey: keys.board(this.boardId) });
    void queryClient.resetQueries({ queryKey: keys.everyCard });
  }

  private catchUp() {
    if (this.left) return;
    for (const { state } of this.viewsBehind()) {
      const view = state.data as View;
      const filterKey = filterKeyOf(view.spec);
      if (this.busy.has(filterKey)) continue;

      const changes = changesBetween(this.log, view.rev, this.rev);
      if (state.error) this.schedule(filterKey, retryFailedReadMs, async () => this.reload());
      else if (!changes) this.reload();
      else if (isFiltered(view.spec)) this.schedule(filterKey, batchMs, () => this.askAboutChanges(filterKey));
      else updateView(view, (current) => changes.reduce(foldFrame, current));
    }
  }

  private viewsBehind() {
    return watchedViews(this.boardId).filter(({ state }) => {
      const view = state.data as View | undefined;
      return view && state.fetchStatus === "idle" && (view.rev < this.rev || (view.rev === outdated && state.error));
    });
  }

  private schedule(filterKey: string, delayMs: number, work: () => Promise<void>) {
    this.busy.add(filterKey);
    setTimeout(async () => {
      if (!this.left) await work().catch(() => this.reload());
      this.busy.delete(filterKey);
      this.catchUp();
    }, delayMs);
  }

  /** A frame cannot say whether a card matches a filter, so one request asks about all the changed cards. */
  private async askAboutChanges(filterKey: string) {
    const views = this.viewsBehind()
      .map(({ state }) => state.data as View)
      .filter(({ spec }) => filterKeyOf(spec) === filterKey);
    if (views.length === 0) return;

    const changes = changesBetween(this.log, Math.min(...views.map(({ rev }) => rev)), this.rev);
    if (!changes) return this.reload();
    const ids = [...new Set([...changes.flatMap((frame) => frame.card_ids), ...views.flatMap(unconfirmedIds)])];
    if (ids.length > mostCardsPerRequest) return this.reload();
    await lookUp(views, ids, (folded) => advancePast(folded, changes));
  }
}
