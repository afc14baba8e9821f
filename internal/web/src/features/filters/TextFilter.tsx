import { ListFilter } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useCommands } from "@/ui/keyboard/commands";
import { pressed } from "@/ui/keyboard/keys";

const pauseMs = 150;

export function TextFilter({ value, onChange }: { value: string; onChange(text: string): void }) {
  const field = useRef<HTMLInputElement>(null);
  // Holds the typed text only until the URL has it, so that a change to the URL shows here too.
  const [typed, setTyped] = useState<string>();
  if (typed === value) setTyped(undefined);

  const send = useEffectEvent(onChange);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => send(typed), pauseMs);
    return () => clearTimeout(timer);
  }, [typed]);

  useCommands([{ name: "Filter the board", icon: ListFilter, shortcut: "filter", run: () => field.current?.select() }]);

  return (
    <label className="text-filter">
      <ListFilter />
      <input
        ref={field}
        aria-label="Filter cards"
        placeholder="Filter cards…"
        autoComplete="off"
        maxLength={200}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (pressed(event, "Enter")) event.currentTarget.blur();
          if (!pressed(event, "Escape")) return;
          if (event.currentTarget.value) setTyped("");
          else event.currentTarget.blur();
        }}
      />
    </label>
  );
}
