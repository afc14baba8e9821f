import { useEffect, useRef } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { useReturnFocus } from "@/ui/overlays/use-return-focus";
import { type InPlaceEdit, useInPlaceEdit } from "./use-in-place-edit";

interface Props extends Pick<InPlaceEdit, "draft" | "onSave"> {
  label: string;
  /** Absent when the name is for something new. */
  name?: string;
  onClose(): void;
}

/** A field that takes a name's place until it is saved. A blank name changes nothing. */
export function NameInput({ label, name = "", draft, onSave, onClose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useReturnFocus(input, "button");
  const edit = useInPlaceEdit({
    value: name,
    draft,
    failure: `The ${label.toLowerCase()} was not saved`,
    onSave: async (typed) => typed && onSave(typed),
    onDone: onClose,
    creates: name === "",
  });

  useEffect(() => {
    // A menu that opened this field hands the focus back to its button first.
    const frame = requestAnimationFrame(() => {
      input.current?.focus();
      input.current?.select();
    });
    return () => cancelAnimationFrame(frame);
  }, []);

  return (
    <input
      {...edit.input}
      ref={input}
      className="input name-input"
      aria-label={label}
      placeholder={label}
      readOnly={edit.isSaving}
      onBlur={() => edit.isRefused || edit.save()}
      onKeyDown={(event) => {
        if (pressed(event, "Escape")) onClose();
        if (!pressed(event, "Enter")) return;
        // Otherwise the key would also press the button that gets the focus back.
        event.preventDefault();
        edit.save();
      }}
    />
  );
}
