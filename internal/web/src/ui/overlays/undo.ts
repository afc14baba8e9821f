import { nameCards } from "@/ui/display/format";
import { attempt, dismissToast, type Toast, toast } from "./toasts";

/** A write that is under way, and the request that reverses it. */
interface Reversible {
  /** Whether the screen shows it before the server has answered. */
  shownAtOnce: boolean;
  done: Promise<unknown>;
  /** May be called at once: it waits for `done`. */
  reverse(): Promise<unknown>;
}

interface Step extends Reversible {
  /** What the toast says when it is done, and when it is undone. */
  title: string;
  undone: string;
  /** Asked once the screen shows the step. */
  detail?(): string | undefined;
  undoLabel?: string;
  otherAction?: Toast["action"];
}

interface CardAction extends Pick<Step, "detail" | "undoLabel"> {
  cards: readonly { key: string }[];
  verb: keyof typeof opposites;
  /** Follows the verb, as in "to Done". */
  where?: string;
  start(): Reversible;
}

const opposites = { moved: "moved back", archived: "restored", detached: "attached again" };
const mostSteps = 50;
let steps: Step[] = [];
/** Only the latest step has a toast, so that quick moves do not pile up. Screen readers announce it too. */
let shown: { toastId: number; step?: Step } | undefined;

/** Does something to cards, says so, and offers to undo it. If it is refused, a toast gives the reason. */
export function attemptUndoable({ cards, verb, where, start, ...rest }: CardAction): void {
  const subject = nameCards(cards);
  const title = [subject, verb, where].filter(Boolean).join(" ");
  attempt(`${subject} ${cards.length === 1 ? "was" : "were"} not ${verb}`, async () =>
    offerUndo({ ...start(), ...rest, title, undone: `${subject} ${opposites[verb]}` }),
  );
}

/** Announces a step and makes it the next to be undone. Fails if its write does. */
export async function offerUndo(step: Step): Promise<void> {
  // Remembered before the answer, or a quick Ctrl+Z would undo the step before this one.
  steps = [...steps.slice(1 - mostSteps), step];
  try {
    if (!step.shownAtOnce) await step.done;
    if (steps.includes(step)) {
      const action = { label: step.undoLabel ?? "Undo", run: () => undo(step) };
      say({ title: step.title, detail: step.detail?.(), action, otherAction: step.otherAction }, step);
    }
    await step.done;
  } catch (error) {
    drop(step);
    throw error;
  }
}

export const canUndo = () => steps.length > 0;

export function undo(step = steps.at(-1)): void {
  if (!step) return;
  drop(step);
  attempt("Nothing was undone", async () => {
    const [done, reversed] = await Promise.allSettled([step.done, step.reverse()]);
    if (done.status === "rejected") return; // that has been reported, and there is nothing to undo
    if (reversed.status === "rejected") throw reversed.reason;
    if (!shown?.step) say({ title: step.undone });
  });
}

/** Ctrl+Z must not reach what is no longer on screen. */
export function forgetUndo() {
  steps = [];
}

/** Takes down the toast of the latest step, which Ctrl+Z still undoes. */
export function dismissUndoToast() {
  if (shown) dismissToast(shown.toastId);
  shown = undefined;
}

function say(message: Toast, step?: Step) {
  dismissUndoToast();
  shown = { toastId: toast(message), step };
}

function drop(step: Step) {
  steps = steps.filter((other) => other !== step);
  if (shown?.step === step) dismissUndoToast();
}
