import type { ComponentProps } from "react";
import { Field } from "@/ui/controls/Field";

/** Takes any text: the server drops the spaces and dashes that people type and paste. */
export function CodeField(props: ComponentProps<typeof Field>) {
  return (
    <Field
      name="code"
      autoComplete="one-time-code"
      inputMode="numeric"
      autoCapitalize="none"
      spellCheck={false}
      maxLength={100}
      required
      {...props}
    />
  );
}
