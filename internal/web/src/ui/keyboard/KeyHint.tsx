import { KeyCaps } from "./KeyCaps";
import { type Shortcut, shortcuts } from "./shortcuts";

/** Shows a control's shortcut at its far end, and stays out of its name. */
export function KeyHint({ shortcut }: { shortcut: Shortcut }) {
  return (
    <span className="key-hint" aria-hidden>
      <KeyCaps keys={shortcuts[shortcut].keys[0]} />
    </span>
  );
}
