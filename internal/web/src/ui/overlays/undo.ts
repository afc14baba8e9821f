import { nameCards } from "@/ui/display/format";
import { attempt, dismissToast, toast, withdrawAction } from "./toasts";

/** A write that is under way, and the request that reverses it. */
interface Reversible {
  /** Whether the screen shows it before the server has answered. */
  shownAtOnce: boolean;
  done: Promise<unknown>;
  reverse(): Promise<unknown>;
  /** Why there is no way back, if there is none. */
  obstacle(): string | undefined;
}

interface Deed {
  cards: readonly { number: number }[];
  verb: "moved" | "archived";
  /** Follows the verb, as in "to Done". */
  where?: string;
  /** Asked once the screen shows the deed. */
  detail?(): string | undefined;
  start(): Reversible;
}

interface Step extends Reversible {
  undone: string;
}

const mostSteps = 50;
let steps: Step[] = [];
/** One toast speaks for the latest step, so that quick moves do not pile up. It also tells screen readers. */
let shown: { toastId: number; step?: Step } | undefined;

/** Does something to cards, says so, and offers to undo it. If it is refused, a toast gives the reason and Retry. */
export function attemptUndoable({ cards, verb, where, detail, start }: Deed): void {
  const subject = nameCards(cards);
  const title = [subject, verb, where].filter(Boolean).join(" ");

  attempt(`${subject} ${cards.length === 1 ? "was" : "were"} not ${verb}`, async () => {
    const step = { ...start(), undone: `${subject} ${verb === "moved" ? "moved back" : "restored"}` };
    // Remembered before the answer, or a quick Ctrl+Z would undo the step before this one.
    steps = [...steps.slice(1 - mostSteps), step];
    try {
      if (!step.shownAtOnce) await step.done;
      if (steps.includes(step)) say({ title, detail: detail?.() }, step);
      await step.done;
    } catch (error) {
      drop(step);
      throw error;
    }
  });
}

export const canUndo = () => steps.length > 0;

export function undo(step = steps.at(-1)): void {
  if (!step) return;
  drop(step);
  const obstacle = step.obstacle();
  if (obstacle) {
    toast({ tone: "danger", title: "That cannot be undone", detail: obstacle });
    return;
  }
  attempt("Nothing was undone", () => step.reverse().then(() => shown?.step || say({ title: step.undone })));
}

/** Takes Undo off the toast once there is no way back. Call it when the board has changed. */
export function reviewUndo() {
  if (shown?.step?.obstacle()) withdrawAction(shown.toastId);
}

/** Ctrl+Z must not reach what is no longer on screen. */
export function forgetUndo() {
  steps = [];
}

function say(message: { title: string; detail?: string }, step?: Step) {
  if (shown) dismissToast(shown.toastId);
  const action = step && !step.obstacle() ? { label: "Undo", run: () => undo(step) } : undefined;
  shown = { toastId: toast({ ...message, action }), step };
}

function drop(step: Step) {
  steps = steps.filter((other) => other !== step);
  if (shown?.step !== step) return;
  dismissToast(shown.toastId);
  shown = undefined;
}
