import { useRef, useState } from "react";
import type { TextSubject, Versioned } from "./subject";

interface Tick {
  /** The text that was on screen, and where in it the box's mark is. */
  shown: Versioned;
  offset: number;
  checked: boolean;
}

/** Ticks tasks in a body. Each tick shows at once and is a save of its own, so it merges with anyone else's. */
export function useTicks(subject: TextSubject) {
  const [pending, setPending] = useState<Tick[]>([]);
  const lastSave = useRef<Promise<Versioned | undefined>>(Promise.resolve(undefined));

  function tick(offset: number, checked: boolean): Promise<unknown> {
    const tick = { shown: subject, offset, checked };
    setPending((ticks) => [...ticks, tick]);
    const save = lastSave.current.then((reply) => {
      // Unticking what was just ticked is a change only to the version that has the tick.
      const base = reply && reply.version > subject.version && fits(tick, reply.body) ? reply : subject;
      return subject.save({ body: withTick(base.body, tick), version: base.version });
    });
    lastSave.current = save.catch(() => undefined);
    return save.finally(() => setPending((ticks) => ticks.filter((other) => other !== tick)));
  }

  return { shown: pending.filter((tick) => fits(tick, subject.body)).reduce(withTick, subject.body), tick };
}

const unticked = (body: string) => body.replace(/\[x\]/gi, "[ ]");

/** Whether the tick's box is at the same place in this text. */
const fits = ({ shown }: Tick, body: string) => unticked(shown.body) === unticked(body);

const withTick = (body: string, { offset, checked }: Tick) =>
  body.slice(0, offset) + (checked ? "x" : " ") + body.slice(offset + 1);
