import createClient from "openapi-fetch";
import { createStore } from "zustand";
import { baseUrl, socketUrl } from "@/api/base";
import { useConnection } from "@/api/live/connection";
import { hasStatus, unwrap } from "@/api/problem";
import type { paths } from "@/api/schema.gen";
import { Socket } from "@/api/socket/socket";
import type { PublicCardPage } from "@/api/types";
import { cardsIn, emptyView, type PublicChange, type PublicView, withBoard, withChange, withPage } from "./view";

type Frame =
  | { type: "subscribed" | "reload"; rev: number; epoch: string }
  | ({ type: "changed" } & PublicChange)
  | { type: "ready" | "heartbeat" | "error" };

interface State {
  view: PublicView;
  /** The link does not work. Nothing of the board is kept. */
  ended: boolean;
  error?: Error;
}

const retryMs = 3_000;
/** Cards become late at midnight, with no frame to say so. */
const rereadMs = 20 * 60_000;

/** A visitor's hold on a board, through its public link. */
export class Visit {
  readonly state = createStore<State>(() => ({ view: emptyView, ended: false }));
  private readonly client;
  private readonly socket;
  private epoch?: string;
  /** The revision from which the socket tells every change. The board must be read at it, or later. */
  private toldFrom = 0;
  private reading?: AbortController;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(secret: string) {
    this.client = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${encodeURIComponent(secret)}` } });
    this.socket = new Socket<Frame>({
      url: socketUrl,
      visitor: true,
      token: () => secret,
      renewToken: async () => this.read(), // which finds that the link has ended
      onState: (state) => {
        if (state !== "down") return useConnection.setState(state === "open" ? "live" : "connecting");
        if (useConnection.getState() !== "live") this.read(); // so each failed attempt is also a poll
        useConnection.setState((was) => (was === "live" || was === "connecting" ? "reconnecting" : was));
      },
      onFrame: (frame) => this.receive(frame),
    });
  }

  /** Returns what stops it. */
  start(): () => void {
    this.socket.start();
    this.read();
    return () => this.stop();
  }

  read() {
    clearTimeout(this.timer);
    if (this.reading) return;
    this.reading = new AbortController();
    const { signal } = this.reading;
    this.readBoard(signal).then(
      () => signal.aborted || this.finishRead(),
      (error: Error) => signal.aborted || this.finishRead(error),
    );
  }

  /** Loads a column's next page. It does nothing if a read of the whole board overtakes it. */
  async loadMore(columnId: number, cursor: string) {
    const { board } = this.view;
    const page = await this.page(columnId, cursor, 50);
    if (this.view.board === board && this.view.ends.get(columnId)?.cursor === cursor)
      this.state.setState({ view: withPage(this.view, columnId, page) });
  }

  card(id: number, signal: AbortSignal) {
    return unwrap(this.client.GET("/api/v1/public/cards/{id}", { params: { path: { id } }, signal }));
  }

  /** Returns a data URL, since an image element cannot send the link's secret. */
  async image(id: number, signal: AbortSignal): Promise<string> {
    const params = { path: { id } };
    return asDataUrl(await unwrap(this.client.GET("/api/v1/public/images/{id}", { params, parseAs: "blob", signal })));
  }

  private get view() {
    return this.state.getState().view;
  }

  private stop() {
    this.socket.stop();
    this.abandonRead();
  }

  private abandonRead() {
    clearTimeout(this.timer);
    this.reading?.abort();
    this.reading = undefined;
  }

  private receive(frame: Frame) {
    if (frame.type === "changed") this.state.setState({ view: withChange(this.view, frame) });
    if (frame.type !== "subscribed" && frame.type !== "reload") return;
    // After a failover, revisions say nothing about what is newer.
    if (frame.epoch !== (this.epoch ?? frame.epoch)) {
      this.abandonRead();
      this.state.setState({ view: emptyView });
    }
    this.epoch = frame.epoch;
    this.toldFrom = frame.rev;
    if (this.isBehind()) this.readIn(Math.random() * 500); // a crowd is told all at once
  }

  private isBehind() {
    return (this.view.board?.rev ?? -1) < this.toldFrom;
  }

  private readIn(delayMs: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.read(), delayMs);
  }

  /** Reads as many cards as were loaded, so that nobody loses their place. */
  private async readBoard(signal: AbortSignal) {
    const board = await unwrap(this.client.GET("/api/v1/public/board", { signal }));
    const pages: [number, PublicCardPage][] = [];
    for (const column of board.columns) {
      let cursor = column.next_cursor;
      let missing = cardsIn(this.view, column.id).length - column.cards.length;
      while (cursor && missing > 0) {
        const page = await this.page(column.id, cursor, Math.min(missing, 200));
        pages.push([column.id, page]);
        cursor = page.next_cursor;
        missing -= page.cards.length;
      }
    }
    signal.throwIfAborted();
    const view = pages.reduce((view, [id, page]) => withPage(view, id, page), withBoard(this.view, board));
    this.state.setState({ view });
  }

  private finishRead(error?: Error) {
    this.reading = undefined;
    if (hasStatus(error, 403)) {
      this.stop();
      this.state.setState({ view: emptyView, ended: true });
      return;
    }
    this.state.setState({ error });
    const unreachable = hasStatus(error, 0);
    useConnection.setState((was) =>
      was === "live" || was === "connecting" ? was : unreachable ? "offline" : "polling",
    );
    this.readIn(error ? retryMs * (1 + Math.random()) : this.isBehind() ? 250 : rereadMs);
  }

  private page(id: number, cursor: string, limit: number) {
    const params = { path: { id }, query: { cursor, limit } };
    return unwrap(this.client.GET("/api/v1/public/columns/{id}/cards", { params }));
  }
}

function asDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
