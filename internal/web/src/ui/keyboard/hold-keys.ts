/** Holds back what is typed until the returned function is called, and then gives it to whatever has the focus. */
export function holdKeys(): () => void {
  const held: KeyboardEvent[] = [];
  function hold(event: KeyboardEvent) {
    if (!event.isTrusted || event.ctrlKey || event.metaKey || event.isComposing) return;
    held.push(event);
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", hold, true);

  async function release() {
    // The list grows while it is read. A frame before each key lets the one before it take effect.
    for (const event of held) {
      await new Promise(requestAnimationFrame);
      repeat(event);
    }
    removeEventListener("keydown", hold, true);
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
