import { expect, test, vi } from "vitest";

vi.stubGlobal("navigator", { userAgent: "Linux" });
const { chordOf, shortcuts } = await import("./shortcuts");

const plain = { code: "", ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  [{ key: "e" }, "E"],
  [{ key: "E" }, "E"],
  [{ key: "E", shiftKey: true }, "Shift+E"],
  [{ key: "e", metaKey: true }, "Other+E"],
  [{ key: "у", code: "KeyE" }, "E"],
  [{ key: "я", code: "KeyZ", ctrlKey: true }, "Mod+Z"],
  [{ key: "a", code: "KeyQ" }, "A"],
  [{ key: "/", code: "Digit7", shiftKey: true }, "/"],
  [{ key: "ArrowUp", altKey: true, shiftKey: true }, "Alt+Shift+ArrowUp"],
])("%o is %s", (press, chord) => {
  expect(chordOf({ ...plain, ...press })).toBe(chord);
});

test("no two shortcuts share a key", () => {
  const keys = Object.values(shortcuts).flatMap((shortcut) => shortcut.keys);
  expect(keys).toEqual([...new Set(keys)]);
});
