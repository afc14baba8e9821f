/**
 * Every shortcut, as the sheet lists it. `Mod` is Command on Apple's systems and Control elsewhere,
 * and a space separates keys that are pressed one after the other.
 */
export const shortcutGroups = {
  Anywhere: {
    palette: { does: "Command palette", keys: ["Mod+K"] },
    search: { does: "Search", keys: ["/"] },
    inbox: { does: "Go to the inbox", keys: ["G I"] },
    myCards: { does: "Go to my cards", keys: ["G M"] },
    boards: { does: "Go to all boards", keys: ["G B"] },
    sidebar: { does: "Hide or show the sidebar", keys: ["["] },
    help: { does: "Keyboard shortcuts", keys: ["?"] },
  },
  "Getting around": {
    down: { does: "Next card", keys: ["ArrowDown", "J"] },
    up: { does: "Previous card", keys: ["ArrowUp", "K"] },
    left: { does: "Column to the left", keys: ["ArrowLeft"] },
    right: { does: "Column to the right", keys: ["ArrowRight"] },
    first: { does: "First card", keys: ["Home"] },
    last: { does: "Last loaded card", keys: ["End"] },
    open: { does: "Open the card", keys: ["Enter"] },
    collapse: { does: "Collapse or expand the column", keys: ["-"] },
    copyLink: { does: "Copy the card's link", keys: ["Y"] },
    filter: { does: "Filter the board or the inbox", keys: ["F"] },
  },
  Changing: {
    add: { does: "Add a card", keys: ["C"] },
    label: { does: "Labels", keys: ["L"] },
    assign: { does: "Assignees", keys: ["A"] },
    assignMe: { does: "Assign or unassign me", keys: ["I"] },
    set: { does: "Set a priority, a date or a field", keys: ["S"] },
    archive: { does: "Archive", keys: ["E"] },
    undo: { does: "Undo a move or archiving", keys: ["Mod+Z"] },
  },
  Moving: {
    moveTo: { does: "Move to…", keys: ["M"] },
    moveUp: { does: "Move up", keys: ["Alt+ArrowUp"] },
    moveDown: { does: "Move down", keys: ["Alt+ArrowDown"] },
    moveLeft: { does: "Move left", keys: ["Alt+ArrowLeft"] },
    moveRight: { does: "Move right", keys: ["Alt+ArrowRight"] },
    moveToTop: { does: "Move to the top", keys: ["Alt+Shift+ArrowUp"] },
    moveToBottom: { does: "Move to the bottom", keys: ["Alt+Shift+ArrowDown"] },
  },
  "Calendar and timeline": {
    lengthen: { does: "End a day later", keys: ["Alt+Shift+ArrowRight"] },
    shorten: { does: "End a day earlier", keys: ["Alt+Shift+ArrowLeft"] },
    startLater: { does: "Start a day later", keys: ["Shift+ArrowRight"] },
    startEarlier: { does: "Start a day earlier", keys: ["Shift+ArrowLeft"] },
    earlier: { does: "Earlier dates", keys: ["P"] },
    later: { does: "Later dates", keys: ["N"] },
    today: { does: "Go to today", keys: ["G T"] },
  },
  Selecting: {
    select: { does: "Select or deselect", keys: ["X"] },
    selectDown: { does: "Extend down", keys: ["Shift+ArrowDown"] },
    selectUp: { does: "Extend up", keys: ["Shift+ArrowUp"] },
    selectColumn: { does: "Select the column", keys: ["Mod+A"] },
    deselect: { does: "Clear the selection", keys: ["Escape"] },
  },
  "Keeping up": {
    watch: { does: "Watch or unwatch the card", keys: ["W"] },
    watchBoard: { does: "Watch or unwatch the board", keys: ["Shift+W"] },
    toggleRead: { does: "In the inbox, mark as read or unread", keys: ["U"] },
    readAll: { does: "Mark the whole inbox as read", keys: ["Shift+R"] },
  },
} as const;

type Groups = typeof shortcutGroups;
export type Shortcut = { [Title in keyof Groups]: keyof Groups[Title] }[keyof Groups];

export const shortcuts: Record<Shortcut, { does: string; keys: readonly string[] }> = Object.assign(
  {},
  ...Object.values(shortcutGroups),
);

export const onApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** A key press in the notation of the table above. */
export function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: Press): string {
  // On a Cyrillic or Greek layout, a letter counts as the Latin one in its place.
  const name = /^(?![a-z])\p{L}$/iu.test(key) ? code.replace("Key", "") : key;
  // Which modifiers it takes to type a sign depends on the layout.
  const sign = /^[^a-z]$/i.test(name);
  const [mod, other] = onApple ? [metaKey, ctrlKey] : [ctrlKey, metaKey];
  const held = [other && "Other", mod && "Mod", altKey && "Alt", shiftKey && !sign && "Shift"];
  return [...held.filter(Boolean), name.length === 1 ? name.toUpperCase() : name].join("+");
}
