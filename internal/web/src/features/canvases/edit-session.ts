import { createStore } from "zustand";
import { releaseLease, saveCanvas, takeLease } from "@/api/canvases";
import type { UpdateDraft } from "@/api/drafts";
import { hasStatus, isRefusal } from "@/api/problem";
import type { Scene } from "@/api/types";
import { type Drawing, drawingOf, sceneOf } from "./drawing";
import { giveUpLease } from "./use-lease";

/** A canvas's content, and the version that it builds on. */
export interface CanvasContent {
  title: string;
  scene: Scene;
  version: number;
}

interface State {
  title: string;
  drawing: Drawing;
  past: Drawing[];
  future: Drawing[];
  isUnsaved: boolean;
  /** Why the last save failed, if another may succeed. */
  error?: string;
}

const saveAfterMs = 800;
const saveWithinMs = 5_000;
const renewEveryMs = 10_000;
const idleMs = 120_000;
const hiddenMs = 30_000;
const undoSteps = 100;

/** One person's editing of a canvas, from taking the lease to giving it up. What is unsaved is always in the draft. */
export class EditSession {
  readonly state;
  private version: number;
  /** The drawing as of the last finished step, which an undo of the next one goes back to. */
  private settled: Drawing;
  private lastStep?: string;
  private activeAt = Date.now();
  private saveBy?: number;
  private saveTimer?: ReturnType<typeof setTimeout>;
  private readonly renewTimer = setInterval(() => this.tick(), renewEveryMs);
  /** Requests go one at a time, since each needs the lease and version that the last one left. */
  private queue = Promise.resolve();
  /** A save got no answer. If it went through, the canvas is a version ahead of ours. */
  private lastSaveUnconfirmed = false;
  private endsWhenSaved = false;
  private ended = false;

  constructor(
    private readonly canvasId: number,
    private lease: string,
    { title, scene, version }: CanvasContent,
    private readonly setDraft: UpdateDraft<CanvasContent>,
    /** Gets the reason, unless the person ended it themselves. */
    private readonly onEnd: (reason?: string) => void,
  ) {
    this.version = version;
    this.settled = drawingOf(scene);
    this.state = createStore<State>(() => ({ title, drawing: this.settled, past: [], future: [], isUnsaved: false }));
  }

  /** Shows a step that is still under way, such as a drag. */
  preview(change: (drawing: Drawing) => Drawing) {
    this.state.setState(({ drawing }) => ({ drawing: change(drawing) }));
  }

  /** Finishes a step. Steps in a row with the same `name` are undone together. */
  edit(change: (drawing: Drawing) => Drawing = (drawing) => drawing, name?: string) {
    const { drawing, past } = this.state.getState();
    const next = change(drawing);
    if (next === this.settled) return;
    const joins = name !== undefined && name === this.lastStep;
    this.commit({ drawing: next, past: joins ? past : [...past.slice(1 - undoSteps), this.settled], future: [] }, name);
  }

  undo() {
    const { past, future } = this.state.getState();
    const drawing = past.at(-1);
    if (drawing) this.commit({ drawing, past: past.slice(0, -1), future: [...future, this.settled] });
  }

  redo() {
    const { past, future } = this.state.getState();
    const drawing = future.at(-1);
    if (drawing) this.commit({ drawing, past: [...past, this.settled], future: future.slice(0, -1) });
  }

  rename(title: string) {
    this.commit({ title });
  }

  /** Puts other content in the canvas, as one step. */
  replace({ title, scene }: Omit<CanvasContent, "version">) {
    this.edit(() => drawingOf(scene));
    this.rename(title);
  }

  markActive() {
    this.activeAt = Date.now();
  }

  /** Saves what is unsaved, or else renews the lease. */
  sync(): Promise<void> {
    clearTimeout(this.saveTimer);
    this.saveBy = undefined;
    this.queue = this.queue.then(() => (this.ended ? undefined : this.send().catch((error) => this.fail(error))));
    return this.queue;
  }

  /** Ends once all is saved. Until then the drawing stays open, and a further edit carries the session on. */
  async done() {
    if (!this.state.getState().isUnsaved) return this.end();
    this.endsWhenSaved = true;
    await this.sync();
  }

  /** Tries once to save, and ends either way. */
  async finish(reason?: string) {
    if (this.state.getState().isUnsaved) await this.sync();
    this.end(reason);
  }

  /** Gives the lease up at once. */
  end(reason?: string) {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.saveTimer);
    clearInterval(this.renewTimer);
    void giveUpLease(this.canvasId, this.lease);
    this.onEnd(reason);
  }

  private commit(change: Partial<State>, name?: string) {
    this.state.setState({ ...change, isUnsaved: true });
    this.settled = this.state.getState().drawing;
    this.lastStep = name;
    this.endsWhenSaved = false;
    this.markActive();
    this.keepDraft();
    this.saveBy ??= Date.now() + saveWithinMs;
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.sync(), Math.min(saveAfterMs, this.saveBy - Date.now()));
  }

  private content(): CanvasContent {
    return { title: this.state.getState().title, scene: sceneOf(this.settled), version: this.version };
  }

  private keepDraft() {
    this.setDraft(() => (this.state.getState().isUnsaved ? this.content() : null));
  }

  private tick() {
    if (Date.now() - this.activeAt < (document.hidden ? hiddenMs : idleMs)) void this.sync();
    else void this.finish("You were away, so the canvas is free for others.");
  }

  private async send() {
    if (!this.state.getState().isUnsaved) return this.renew();
    if (this.lastSaveUnconfirmed) await this.renew();
    try {
      await this.save();
    } catch (error) {
      if (!hasStatus(error, 409) || error.problem?.code !== "no_lease") throw error;
      await this.renew();
      await this.save();
    }
  }

  private async save() {
    if (this.ended) return;
    const [drawing, content] = [this.settled, this.content()];
    this.lastSaveUnconfirmed = true;
    this.version = (await saveCanvas(this.canvasId, { ...content, lease: this.lease })).version;
    this.lastSaveUnconfirmed = false;
    this.state.setState(({ title }) => ({
      isUnsaved: drawing !== this.settled || title !== content.title,
      error: undefined,
    }));
    this.keepDraft();
    if (this.endsWhenSaved && !this.state.getState().isUnsaved) this.end();
  }

  /** A lapsed lease is taken again, and the work goes on if nobody saved in between. */
  private async renew() {
    const { lease, version } = await takeLease(this.canvasId, this.lease);
    if (this.ended) return void (await releaseLease(this.canvasId, lease));
    if (this.lastSaveUnconfirmed && lease === this.lease) this.version = version;
    this.lease = lease;
    this.lastSaveUnconfirmed = false;
    this.state.setState({ error: undefined });
    this.keepDraft();
    if (version !== this.version) this.end("Someone else changed the canvas while you were away.");
  }

  private fail(error: Error) {
    // A drawing that is too large can still be made smaller.
    const canRetry = !isRefusal(error) || hasStatus(error, 413) || hasStatus(error, 422);
    const outcome = isRefusal(error) || !navigator.onLine ? "Not saved. " : "Not confirmed yet. ";
    if (canRetry) this.state.setState(({ isUnsaved }) => ({ error: (isUnsaved ? outcome : "") + error.message }));
    else this.end(error.message);
  }
}
