const longestWaitMs = 30_000;

/** Keeps what is typed or pasted while `opening` brings an editor on screen, and gives it to that once it has the focus. */
export async function withTypeAhead(opening: Promise<unknown>): Promise<void> {
  const pastes: { typedBefore: string; formats: Map<string, string> }[] = [];
  const typed: string[] = [];
  function keepKey(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, altKey, isComposing } = event;
    // AltGr is reported as Ctrl and Alt.
    if (metaKey || (ctrlKey && !altKey) || isComposing) return;
    if (key === "Backspace") typed.pop();
    else if ([...key].length === 1) typed.push(key);
    // An Enter before any text is the second of a double press.
    else if (key === "Enter" && typed.length + pastes.length > 0) typed.push("\n");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  function keepPaste(event: ClipboardEvent) {
    const data = event.clipboardData;
    if (!data?.getData("text/plain")) return;
    const formats = new Map(data.types.map((format) => [format, data.getData(format)]));
    pastes.push({ typedBefore: typed.splice(0).join(""), formats });
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("keydown", keepKey, true);
  addEventListener("paste", keepPaste, true);
  try {
    await opening;
    if (!(await editorGetsFocus())) return;
  } finally {
    removeEventListener("keydown", keepKey, true);
    removeEventListener("paste", keepPaste, true);
  }
  for (const { typedBefore, formats } of pastes) {
    type(typedBefore);
    await Promise.resolve(); // the editor reads typed text in a mutation observer
    paste(formats);
  }
  type(typed.join(""));
}

function type(text?: string) {
  // Deprecated, but the one way to type into a text area and an editor alike.
  if (text) document.execCommand("insertText", false, text);
}

/** The editor takes a paste that a script makes, and a text area ignores it. */
function paste(formats: Map<string, string>) {
  const event = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
  for (const [format, text] of formats) event.clipboardData?.setData(format, text);
  if (document.activeElement?.dispatchEvent(event)) type(formats.get("text/plain"));
}

/** A navigation can end long before its editor has loaded. False if the user has gone elsewhere by then. */
async function editorGetsFocus(): Promise<boolean> {
  const [path, deadline] = [location.pathname, performance.now() + longestWaitMs];
  while (location.pathname === path && performance.now() < deadline) {
    await new Promise(requestAnimationFrame);
    if (document.activeElement?.matches('textarea, [contenteditable="true"]')) return true;
  }
  return false;
}
