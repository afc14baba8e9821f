import { useNavigate } from "@tanstack/react-router";
import { Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import { Button, IconButton } from "@/ui/controls/Button";
import { useAutoFocus } from "@/ui/controls/use-auto-focus";
import { counted } from "@/ui/display/format";
import type { Command } from "@/ui/keyboard/commands";
import { pressed } from "@/ui/keyboard/keys";
import { useBackCloses } from "@/ui/overlays/use-back-closes";
import { longestSearch } from "./search";
import { type Result, useResults } from "./use-results";
import "./palette.css";

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** One field over commands, boards and what is on them. With no commands it is the search. */
export function Palette({ commands, onClose }: { commands: readonly Command[]; onClose(): void }) {
  const id = useId();
  const navigate = useNavigate();
  const field = useAutoFocus();
  useBackCloses(onClose);
  const [text, setText] = useState("");
  const [activeKey, setActiveKey] = useState<string>();
  const [entered, setEntered] = useState(false);
  const { results, searching, hitCount, hasMore, error } = useResults(text.trim(), commands);
  const active = results.find(({ key }) => key === activeKey) ?? results[0];
  const optionId = (result: Result) => `${id}-${results.indexOf(result)}`;
  const title = commands.length > 0 ? "Command palette" : "Search";

  function choose(result: Pick<Result, "run" | "keepsOpen">) {
    if (result.keepsOpen) {
      field.current?.focus();
      result.run();
      return;
    }
    onClose();
    // The palette hands the focus back in the next frame, and only then may a command take it elsewhere.
    requestAnimationFrame(() => setTimeout(result.run));
  }

  // If Enter is pressed before the search has answered, wait for the results of what was typed.
  useEffect(() => {
    if (!entered || (searching && (!active || active.group === "Found"))) return;
    setEntered(false);
    if (active) choose(active);
  });

  function onKeyDown(event: KeyboardEvent) {
    if (pressed(event, "Enter")) {
      // Otherwise the key would also press whatever gets the focus back.
      event.preventDefault();
      setEntered(true);
    }
    const step = steps[event.key];
    const next = step && active && results.at((results.indexOf(active) + step) % results.length);
    if (!next || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setActiveKey(next.key);
    document.getElementById(optionId(next))?.scrollIntoView({ block: "nearest" });
  }

  function status() {
    if (error) return `The search failed. ${error.message}`;
    if (searching) return "Searching…";
    if (!text.trim()) return "Find cards, comments, notes and files on any board.";
    if (hasMore) return `The first ${counted(hitCount, "result")}`;
    return results.length > 0 ? counted(results.length, "result") : `Nothing matches “${text.trim()}”.`;
  }

  return (
    <ModalOverlay className="scrim" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal palette">
        <Dialog className="dialog" aria-label={title}>
          <div className="palette-field">
            <Search />
            <input
              ref={field}
              role="combobox"
              aria-label={title}
              aria-autocomplete="list"
              aria-expanded={Boolean(active)}
              aria-controls={id}
              aria-activedescendant={active && optionId(active)}
              placeholder={commands.length > 0 ? "Type a command, or search" : "Search all boards"}
              autoComplete="off"
              spellCheck={false}
              enterKeyHint="go"
              maxLength={longestSearch}
              value={text}
              onChange={({ target }) => {
                setText(target.value);
                setActiveKey(undefined);
                setEntered(false);
                document.getElementById(id)?.scrollTo(0, 0);
              }}
              onKeyDown={onKeyDown}
            />
            <IconButton icon={X} label="Close" onPress={onClose} />
          </div>
          <div id={id} role="listbox" aria-label="Results" className="palette-results" hidden={!active}>
            {[...Map.groupBy(results, (result) => result.group)].map(([group, members]) => (
              <fieldset key={group} aria-label={group}>
                <p aria-hidden>{group}</p>
                {members.map((result) => (
                  <button
                    key={result.key}
                    id={optionId(result)}
                    type="button"
                    role="option"
                    tabIndex={-1}
                    aria-selected={result === active}
                    className="palette-result"
                    onPointerMove={() => setActiveKey(result.key)}
                    onClick={() => choose(result)}
                  >
                    {result.mark}
                    <span className="palette-name">
                      <span className="truncate">{result.name}</span>
                      {result.excerpt && <small className="truncate">{result.excerpt}</small>}
                    </span>
                    {result.note}
                  </button>
                ))}
              </fieldset>
            ))}
          </div>
          <div className="palette-status">
            <p role="status">{status()}</p>
            {hitCount > 0 && (
              <Button
                variant="ghost"
                onPress={() => choose({ run: () => navigate({ to: "/search", search: { q: text.trim() } }) })}
              >
                Open as a page
              </Button>
            )}
          </div>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
