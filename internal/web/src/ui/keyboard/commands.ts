import type { LucideIcon } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { chordOf, type Shortcut, shortcuts } from "./shortcuts";

export interface Command {
  /** With a name, the palette lists it. */
  name?: string;
  icon?: LucideIcon;
  shortcut?: Shortcut;
  /** Whether the command applies. It is called at the moment of use. */
  when?(): boolean;
  /** Most commands act on the page, and so are disabled while a dialog or menu covers it. */
  overDialogs?: boolean;
  /** Whether holding the key down runs it again. */
  repeats?: boolean;
  run(): unknown;
}

/** Dictation and some screen readers type letters at the page, so those shortcuts can be turned off. */
export const useSingleKeys = create(persist(() => ({ enabled: true }), { name: "laneway.single-keys" }));

/** `data-opening` marks a dialog whose code is still loading. */
export const overlays = '[role="dialog"], [role="menu"], [data-opening]';
const textFields = 'input:not([type="checkbox"], [type="radio"]), textarea, select, [contenteditable="true"]';
const sequenceMs = 1_500;

const sources = new Set<() => readonly Command[]>();

/** Offers commands to the keyboard and the palette for as long as the component is on screen. */
export function useCommands(commands: readonly Command[]) {
  const latest = useEffectEvent(() => commands);
  useEffect(() => {
    const source = () => latest();
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

export function availableCommands(): Command[] {
  const covered = document.querySelector(overlays) !== null;
  const offered = [...sources].flatMap((source) => source());
  return offered.filter(({ overDialogs, when }) => (overDialogs || !covered) && (when?.() ?? true));
}

/** Runs commands by their shortcuts until the returned function is called. */
export function listenForShortcuts(): () => void {
  let previous = { chord: "", at: 0 };

  function onKeyDown(event: KeyboardEvent) {
    if (event.defaultPrevented || isTyping(event)) return;
    const chord = chordOf(event);
    if (/^(Shift\+)?.$/.test(chord) && !useSingleKeys.getState().enabled) return;

    // After the first key of a sequence, a mistyped second key must not run a command of its own, such as archiving.
    const started = event.timeStamp - previous.at < sequenceMs && startsSequence(previous.chord);
    const typed = started && chord.length === 1 ? `${previous.chord} ${chord}` : chord;
    previous = { chord: typed, at: event.timeStamp };

    const command = availableCommands().find(({ shortcut }) => shortcut && shortcuts[shortcut].keys.includes(typed));
    if (!command) return;
    event.preventDefault();
    if (command.repeats || !event.repeat) command.run();
  }

  addEventListener("keydown", onKeyDown);
  return () => removeEventListener("keydown", onKeyDown);
}

const startsSequence = (chord: string) =>
  Object.values(shortcuts).some(({ keys }) => keys.some((key) => key.startsWith(`${chord} `)));

const isTyping = ({ isComposing, keyCode, target }: KeyboardEvent) =>
  isComposing || keyCode === 229 || (target instanceof Element && target.closest(textFields) !== null);
