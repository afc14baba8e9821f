import { type EditorOptions, Extension } from "@tiptap/core";
import { isInTable } from "@tiptap/pm/tables";
import { BlockShortcuts } from "./block-shortcuts";
import { InlineShortcuts } from "./inline-shortcuts";
import { TaskableItem } from "./list-item";
import { Normalize } from "./normalize";
import { Paste } from "./paste/paste";
import { extensions } from "./schema";

/** A cell holds one paragraph, so Enter breaks its line. */
const EnterInCell = Extension.create({
  name: "enterInCell",
  priority: 300,
  addKeyboardShortcuts: () => ({ Enter: ({ editor }) => isInTable(editor.state) && editor.commands.setHardBreak() }),
});

export const editorOptions = {
  extensions: [...extensions, BlockShortcuts, InlineShortcuts, EnterInCell, Paste, Normalize],
  // Tiptap's own rules take marks out of text that Markdown would leave alone.
  enableInputRules: [BlockShortcuts, InlineShortcuts, TaskableItem],
  enablePasteRules: false,
  // The content security policy admits no style element without the page's nonce.
  injectCSS: false,
} satisfies Partial<EditorOptions>;
