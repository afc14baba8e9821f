import { type Editor, useEditorState } from "@tiptap/react";
import { useEffect, useEffectEvent, useId, useState } from "react";
import { handleOf } from "@/ui/display/handle";
import { isComposing } from "@/ui/keyboard/keys";
import type { People } from "./mention-marks";

const mostOffered = 6;

/** The @ and the letters after it, if the caret is at the end of some. */
function mentionAtCaret({ state, isFocused }: Editor) {
  const { $from, empty } = state.selection;
  if (!isFocused || !empty || $from.parent.type.spec.code || $from.marks().some(({ type }) => type.spec.code))
    return null;
  const before = $from.parent.textBetween(Math.max(0, $from.parentOffset - 50), $from.parentOffset, null, "\n");
  const typed = /(?:^|[\s(])@([\p{L}\p{N}_.-]*)$/u.exec(before)?.[1];
  return typed === undefined ? null : { typed: typed.toLowerCase(), from: $from.pos - typed.length - 1, to: $from.pos };
}

/** Completes an @mention. The focus stays in the text, and the arrow keys choose. */
export function MentionList({ editor, people }: { editor: Editor; people: People }) {
  const mention = useEditorState({ editor, selector: ({ editor }) => mentionAtCaret(editor) });
  const [dismissedAt, setDismissedAt] = useState<number>();
  if (!mention && dismissedAt !== undefined) setDismissedAt(undefined);
  if (!mention || mention.from === dismissedAt) return null;

  const { typed, from, to } = mention;
  const offered = people.filter(
    ({ handle, name, deactivated }) => !deactivated && `${handle} ${name}`.toLowerCase().includes(typed),
  );
  if (offered.length === 0) return null;
  return (
    <Choices
      key={typed}
      editor={editor}
      at={from}
      people={offered.slice(0, mostOffered)}
      onChoose={({ handle }) => editor.view.dispatch(editor.state.tr.insertText(`@${handle} `, from, to))}
      onDismiss={() => setDismissedAt(from)}
    />
  );
}

interface ChoicesProps {
  editor: Editor;
  at: number;
  people: People;
  onChoose(person: People[number]): void;
  onDismiss(): void;
}

function Choices({ editor, at, people, onChoose, onDismiss }: ChoicesProps) {
  const id = useId();
  const [current, setCurrent] = useState(0);
  const text = editor.view.dom;

  const steer = useEffectEvent((event: KeyboardEvent) => {
    const person = people[current];
    if (isComposing(event) || !person) return;
    if (event.key === "ArrowDown") setCurrent((current + 1) % people.length);
    else if (event.key === "ArrowUp") setCurrent((current + people.length - 1) % people.length);
    else if (event.key === "Enter" || event.key === "Tab") onChoose(person);
    else if (event.key === "Escape") onDismiss();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  useEffect(() => {
    text.addEventListener("keydown", steer, { capture: true });
    text.setAttribute("aria-controls", id);
    text.setAttribute("aria-activedescendant", `${id}-${current}`);
    return () => {
      text.removeEventListener("keydown", steer, { capture: true });
      text.removeAttribute("aria-controls");
      text.removeAttribute("aria-activedescendant");
    };
  }, [text, id, current]);

  const { left, top, bottom } = editor.view.coordsAtPos(at);
  const side = bottom < innerHeight / 2 ? { top: bottom + 4 } : { bottom: innerHeight - top + 4 };
  return (
    <div
      id={id}
      className="popover menu mention-list"
      role="listbox"
      aria-label="People"
      style={{ ...side, left: Math.min(left, innerWidth - 260) }}
    >
      {people.map((person, index) => (
        <div
          key={person.handle}
          id={`${id}-${index}`}
          className="menu-item"
          role="option"
          tabIndex={-1}
          aria-selected={index === current}
          data-focused={index === current || undefined}
          onMouseDown={(event) => {
            event.preventDefault();
            onChoose(person);
          }}
        >
          <span className="truncate">{person.name}</span>
          <small className="truncate">{handleOf(person)}</small>
        </div>
      ))}
    </div>
  );
}
