/** Holds back what is typed until the returned function is called, and then gives it to whatever has the focus. */
export function holdKeys(): () => void {
  const held: (KeyboardEvent | string)[] = [];
  let repeating = false;
  function hold(event: Event, typed: KeyboardEvent | string) {
    if (repeating || !event.isTrusted) return;
    held.push(typed);
    event.preventDefault();
    event.stopPropagation();
  }
  function holdKey(event: KeyboardEvent) {
    if (!event.ctrlKey && !event.metaKey && !event.isComposing) hold(event, event);
  }
  // Text can come without a key, as when it is pasted, and must not overtake the keys before it.
  function holdText(event: InputEvent) {
    if (event.data && event.cancelable) hold(event, event.data);
  }
  addEventListener("keydown", holdKey, true);
  addEventListener("beforeinput", holdText, true);

  async function release() {
    // The list grows while it is read. A frame before each key lets the one before it take effect.
    for (const typed of held) {
      await new Promise(requestAnimationFrame);
      repeating = true;
      if (typeof typed === "string") document.execCommand("insertText", false, typed);
      else repeat(typed);
      repeating = false;
    }
    removeEventListener("keydown", holdKey, true);
    removeEventListener("beforeinput", holdText, true);
  }
  return () => void release();
}

function repeat(event: KeyboardEvent) {
  const target = document.activeElement;
  const unhandled = target?.dispatchEvent(new KeyboardEvent("keydown", event));
  if (unhandled && [...event.key].length === 1) document.execCommand("insertText", false, event.key);
  if (unhandled && event.key === "Backspace") document.execCommand("delete");
  target?.dispatchEvent(new KeyboardEvent("keyup", event));
}
