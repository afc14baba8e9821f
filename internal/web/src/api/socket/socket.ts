import { type ClientFrame, closeUnauthorized, type ServerFrame } from "./frames";

export type SocketState = "connecting" | "open" | "down";

export interface SocketOptions<Frame = ServerFrame> {
  url: string;
  /** The token is that of a public link, and the server chooses the room. */
  visitor?: boolean;
  token(): string;
  renewToken(): Promise<void>;
  onState(state: SocketState): void;
  onFrame(frame: Frame): void;
}

const firstRetryMs = 500;
const longestRetryMs = 15_000;
const handshakeMs = 10_000;
/** The server's 20 seconds between heartbeats, and some slack. */
const silenceMs = 28_000;
const probeMs = 3_000;
const watchEveryMs = 1_000;
const unavailableRetryMs = 2_000;

/** One socket from sign-in to sign-out. It keeps reconnecting, and keeps itself in the room it was asked to join. */
export class Socket<Frame = ServerFrame> {
  private webSocket: WebSocket | null = null;
  private ready = false;
  private failures = 0;
  private deadline = 0;
  private wanted: number | null = null;
  private joined: number | null = null;
  private renewing = false;
  private retryTimer?: ReturnType<typeof setTimeout>;
  private resendTimer?: ReturnType<typeof setTimeout>;
  private watchTimer?: ReturnType<typeof setInterval>;

  constructor(private readonly options: SocketOptions<Frame>) {}

  start() {
    this.stop();
    this.failures = 0;
    this.options.onState("connecting");
    // Timers stop while a laptop sleeps and the clock does not, so the deadline is compared with the clock.
    this.watchTimer = setInterval(() => this.webSocket && Date.now() > this.deadline && this.lose(), watchEveryMs);
    this.connect();
  }

  stop() {
    clearInterval(this.watchTimer);
    this.watchTimer = undefined;
    this.hangUp();
  }

  /** Skips the wait before the next attempt, when there is reason to think that it will work. */
  retryNow() {
    if (this.watchTimer !== undefined && !this.webSocket) this.connect();
  }

  /** Opens a new connection, when there is reason to think that this one is dead. */
  reconnectNow() {
    if (this.webSocket) this.lose();
  }

  /** Finds out now whether the connection still works, as when the tab wakes. */
  probe() {
    if (Date.now() > this.deadline) this.reconnectNow();
    this.retryNow();
    const answerBy = Date.now() + probeMs;
    if (!this.ready || this.deadline <= answerBy) return;
    this.deadline = answerBy;
    this.sendToken(); // the one frame that is always answered, and changes nothing
  }

  /** Joins a board's room, or with null leaves it. */
  join(boardId: number | null) {
    this.wanted = boardId;
    this.sendRoom();
  }

  /** Sends the server a renewed token. */
  reauthenticate() {
    this.renewing = true;
    if (this.ready) this.sendToken();
  }

  private connect() {
    this.hangUp();
    this.deadline = Date.now() + handshakeMs;
    this.webSocket = new WebSocket(this.options.url);
    this.webSocket.onopen = () => {
      this.renewing = false;
      this.sendToken();
    };
    this.webSocket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.webSocket.onclose = ({ code }) => this.lose(code);
  }

  private lose(code?: number) {
    this.hangUp();
    this.options.onState("down");
    // Jitter keeps a restarted server from getting all its browsers back at once.
    const ceiling = Math.min(longestRetryMs, firstRetryMs * 2 ** this.failures++);
    this.retryTimer = setTimeout(() => this.connect(), ceiling * (0.5 + Math.random() / 2));
    // If this renewal fails, the next attempt is closed the same way and asks again.
    if (code === closeUnauthorized) this.options.renewToken().catch(() => {});
  }

  private hangUp() {
    clearTimeout(this.retryTimer);
    clearTimeout(this.resendTimer);
    if (this.webSocket) {
      this.webSocket.onopen = this.webSocket.onmessage = this.webSocket.onclose = null;
      this.webSocket.close();
    }
    this.webSocket = this.joined = null;
    this.ready = false;
  }

  private receive(frame: ServerFrame) {
    this.deadline = Date.now() + silenceMs;
    switch (frame.type) {
      case "ready":
        if (!this.ready) return this.open(frame);
        this.renewing = false;
        return;
      case "rate_limited":
        return this.resendAfter(frame.retry_after_ms);
      case "subscribed":
        this.joined = frame.board_id;
        break;
      case "unsubscribed":
        if (this.joined === frame.board_id) this.joined = null;
        break;
      case "error":
        if (frame.code === "unavailable") return this.resendAfter(unavailableRetryMs);
        break;
      case "heartbeat":
        // It names no board, so its revision means nothing while we are changing rooms.
        if (this.joined !== this.wanted) return;
    }
    this.options.onFrame(frame as Frame);
  }

  private open(frame: ServerFrame) {
    this.ready = true;
    this.failures = 0;
    this.resend();
    this.options.onState("open");
    this.options.onFrame(frame as Frame);
  }

  /** The server does not say which message it dropped, so whatever is still unanswered goes again. */
  private resendAfter(delayMs: number) {
    clearTimeout(this.resendTimer);
    this.resendTimer = setTimeout(() => this.resend(), delayMs);
  }

  private resend() {
    if (this.renewing) this.sendToken();
    if (this.joined !== this.wanted) this.sendRoom();
  }

  private sendToken() {
    const token = this.options.token();
    this.send(this.options.visitor ? { type: "visit", token } : { type: "auth", token, digests: true });
  }

  private sendRoom() {
    if (!this.ready) return;
    if (this.wanted !== null) this.send({ type: "subscribe", board_id: this.wanted, deltas: true });
    else if (this.joined !== null) this.send({ type: "unsubscribe", board_id: this.joined });
    // Until the server answers, we cannot rely on being in the room that we asked for.
    if (this.joined === this.wanted) this.joined = null;
  }

  private send(frame: ClientFrame) {
    this.webSocket?.send(JSON.stringify(frame));
  }
}
