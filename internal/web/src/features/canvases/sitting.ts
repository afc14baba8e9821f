import { createStore } from "zustand";
import { releaseLease, saveCanvas, takeLease } from "@/api/canvases";
import type { UpdateDraft } from "@/api/drafts";
import { hasStatus, isRefusal } from "@/api/problem";
import type { Scene } from "@/api/types";
import { type Drawing, drawingOf, sceneOf } from "./drawing";

/** A canvas's content, and the version that it builds on. */
export interface Sketch {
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
  /** Why the last save failed, while there is still hope for the next. */
  trouble?: string;
}

const saveAfterMs = 800;
const saveWithinMs = 5_000;
const renewEveryMs = 10_000;
const idleMs = 120_000;
const hiddenMs = 30_000;
const undoSteps = 100;

/** One person's turn at a canvas, from taking the lease to giving it up. What is unsaved is always in the draft. */
export class Sitting {
  readonly state;
  private version: number;
  /** The drawing as of the last finished step, which an undo of the next one goes back to. */
  private settled: Drawing;
  private lastStep?: string;
  private activeAt = Date.now();
  private saveBy?: number;
  private saveTimer?: ReturnType<typeof setTimeout>;
  private readonly renewTimer = setInterval(() => this.beat(), renewEveryMs);
  /** Requests go one at a time, since each needs the lease and version that the last one left. */
  private queue = Promise.resolve();
  /** A save got no answer, so the canvas may be a version ahead through our own doing. */
  private inDoubt = false;
  private ended = false;

  constructor(
    private readonly canvasId: number,
    private lease: string,
    { title, scene, version }: Sketch,
    private readonly setDraft: UpdateDraft<Sketch>,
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
  replace({ title, scene }: Omit<Sketch, "version">) {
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
    // Should this fail, the lease runs out by itself.
    releaseLease(this.canvasId, this.lease).catch(() => {});
    this.onEnd(reason);
  }

  private commit(change: Partial<State>, name?: string) {
    this.state.setState({ ...change, isUnsaved: true });
    this.settled = this.state.getState().drawing;
    this.lastStep = name;
    this.markActive();
    this.keepDraft();
    this.saveBy ??= Date.now() + saveWithinMs;
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.sync(), Math.min(saveAfterMs, this.saveBy - Date.now()));
  }

  private sketch(): Sketch {
    return { title: this.state.getState().title, scene: sceneOf(this.settled), version: this.version };
  }

  private keepDraft() {
    this.setDraft(() => (this.state.getState().isUnsaved ? this.sketch() : null));
  }

  private beat() {
    if (Date.now() - this.activeAt < (document.hidden ? hiddenMs : idleMs)) void this.sync();
    else void this.finish("You were away, so the canvas is free for others.");
  }

  private async send() {
    if (!this.state.getState().isUnsaved) return this.renew();
    if (this.inDoubt) await this.renew();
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
    const [drawing, sketch] = [this.settled, this.sketch()];
    this.inDoubt = true;
    this.version = (await saveCanvas(this.canvasId, { ...sketch, lease: this.lease })).version;
    this.inDoubt = false;
    this.state.setState(({ title }) => ({
      isUnsaved: drawing !== this.settled || title !== sketch.title,
      trouble: undefined,
    }));
    this.keepDraft();
  }

  /** A lapsed lease is taken again, and the work goes on if nobody saved in between. */
  private async renew() {
    const { lease, version } = await takeLease(this.canvasId, this.lease);
    if (this.ended) return void (await releaseLease(this.canvasId, lease));
    if (this.inDoubt && lease === this.lease) this.version = version;
    this.lease = lease;
    this.inDoubt = false;
    this.state.setState({ trouble: undefined });
    this.keepDraft();
    if (version !== this.version) this.end("Someone else changed the canvas while you were away.");
  }

  private fail(error: Error) {
    // A drawing that is too large can still be made smaller.
    const mendable = !isRefusal(error) || hasStatus(error, 413) || hasStatus(error, 422);
    if (mendable) this.state.setState({ trouble: error.message });
    else this.end(error.message);
  }
}
