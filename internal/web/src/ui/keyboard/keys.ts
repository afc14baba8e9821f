import type { KeyboardEvent } from "react";

/** Whether a key belongs to an input method, where it chooses, confirms or cancels a word. */
export function isComposing(event: globalThis.KeyboardEvent): boolean {
  // Safari ends the composition before it reports the key, and marks it only with this code.
  return event.isComposing || event.keyCode === 229;
}

/** Whether this key was pressed, and not as part of an input method's composition. */
export function pressed(event: KeyboardEvent, key: "Enter" | "Escape"): boolean {
  return event.key === key && !isComposing(event.nativeEvent);
}

/** A ref that focuses a text field as it appears, with the caret after its text. */
export function focusAtEnd(field: HTMLInputElement | HTMLTextAreaElement | null) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
