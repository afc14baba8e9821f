const longestWaitMs = 3_000;

/** Keeps the keys that are typed while `opening` brings an editor on screen, and types them into it once it has the focus. */
export async function withTypeAhead(opening: Promise<unknown>): Promise<void> {
  const typed: string[] = [];
  function keep(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, altKey, isComposing } = event;
    // AltGr is reported as Ctrl and Alt.
    if (metaKey || (ctrlKey && !altKey) || isComposing) return;
    if (key === "Backspace") typed.pop();
    else if ([...key].length === 1) typed.push(key);
    // An Enter before any text is the second of a double press.
    else if (key === "Enter" && typed.length > 0) typed.push("\n");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("keydown", keep, true);
  try {
    await opening;
    await editorHasFocus();
    // Deprecated, but the one way to type into a text area and an editor alike.
    if (typed.length > 0) document.execCommand("insertText", false, typed.join(""));
  } finally {
    removeEventListener("keydown", keep, true);
  }
}

/** A navigation can end before its page is drawn. */
async function editorHasFocus() {
  const deadline = performance.now() + longestWaitMs;
  do await new Promise(requestAnimationFrame);
  while (!document.activeElement?.matches('textarea, [contenteditable="true"]') && performance.now() < deadline);
}
