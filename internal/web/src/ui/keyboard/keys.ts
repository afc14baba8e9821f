import type { KeyboardEvent } from "react";

/** Whether this key was pressed for its own sake, and not to confirm or cancel a word in an input method. */
export function pressed(event: KeyboardEvent, key: "Enter" | "Escape"): boolean {
  // Safari ends the composition before it reports the key, and marks it only with this code.
  return event.key === key && !event.nativeEvent.isComposing && event.keyCode !== 229;
}

/** A ref that focuses a text field as it appears, with the caret after its text. */
export function focusAtEnd(field: HTMLInputElement | HTMLTextAreaElement | null) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
