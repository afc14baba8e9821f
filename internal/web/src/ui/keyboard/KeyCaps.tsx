import { Fragment } from "react";
import { onApple } from "./shortcuts";

const caps: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
  ...(onApple ? { Mod: "⌘", Alt: "⌥" } : { Mod: "Ctrl" }),
};

/** Draws keys such as `Mod+K` or `G I` as key caps. */
export function KeyCaps({ keys = "" }: { keys?: string }) {
  return (
    <span className="key-caps">
      {keys.split(" ").map((chord, step) => (
        <Fragment key={chord}>
          {step > 0 && "then"}
          {chord.split("+").map((key) => (
            <kbd key={key}>{caps[key] ?? key}</kbd>
          ))}
        </Fragment>
      ))}
    </span>
  );
}
