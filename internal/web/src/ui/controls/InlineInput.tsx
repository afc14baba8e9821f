import type { ComponentProps } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { type InPlaceEdit, useInPlaceEdit } from "./use-in-place-edit";
import "./inline-input.css";

interface Props extends InPlaceEdit, Pick<ComponentProps<"input">, "placeholder" | "inputMode" | "maxLength"> {
  label: string;
}

/** A value that is always shown as an input, and edited in place. */
export function InlineInput({ label, value, draft, failure, onSave, ...input }: Props) {
  const edit = useInPlaceEdit({ value, draft, failure, onSave });
  return (
    <input
      {...input}
      {...edit.input}
      className="inline-input"
      aria-label={label}
      onFocus={(event) => event.target.select()}
      onBlur={edit.leave}
      onKeyDown={(event) => pressed(event, "Enter") && edit.save()}
    />
  );
}
