import { Extension, InputRule } from "@tiptap/core";
import type { Fragment, Node } from "@tiptap/pm/model";
import { Plugin, PluginKey, type Transaction } from "@tiptap/pm/state";
import type { EditorView } from "@tiptap/pm/view";
import { withScheme } from "./addresses";
import { maskedText } from "./masked-text";
import { spanEndingAt, type TypedSpan } from "./typed-span";

/** The text that a shortcut has just formatted, and its line as it was typed, up to the closing mark. */
interface Formatted {
  from: number;
  to: number;
  typed: Fragment;
  line: string;
}

const lastFormatted = new PluginKey<Formatted | null>("lastFormatted");

const textOf = (line: Node) => maskedText(line, ["code", "source"], "x");

/** Formats `**bold**`, `*italic*`, `~~struck~~`, `` `code` `` and `[links](…)` as their last character is typed. */
export const InlineShortcuts = Extension.create({
  name: "inlineShortcuts",

  addInputRules: () => [
    new InputRule({
      find: /[*_~`)]$/,
      handler({ state: { tr }, range, can }) {
        const $end = tr.doc.resolve(range.to);
        const [line, start] = [textOf($end.parent), $end.start()];
        const span = spanEndingAt(line, $end.parentOffset);
        if (!span) return null;
        const link = span.link ?? span.inner?.link;
        if (link && !can().setLink({ href: withScheme(link.href) })) return null;

        const typed = $end.parent.content.cut(span.from, span.to);
        format(tr, span, start);
        const formatted = {
          from: start + span.from,
          to: tr.mapping.map(range.to),
          typed,
          line: line.slice(0, span.to),
        };
        tr.setStoredMarks($end.marks()).setMeta(lastFormatted, formatted satisfies Formatted);
      },
    }),
  ],

  addProseMirrorPlugins: () => [
    new Plugin<Formatted | null>({
      key: lastFormatted,
      state: { init: () => null, apply: (tr, last) => tr.getMeta(lastFormatted) ?? (holds(tr, last) ? last : null) },
      props: { handleTextInput: takeBack },
    }),
  ],
});

function format(tr: Transaction, span: TypedSpan, start: number) {
  const { mark, link, inner, from, to, textFrom, textTo } = span;
  const attrs = link && { ...link, href: withScheme(link.href) };
  tr.addMark(start + textFrom, start + textTo, tr.doc.type.schema.mark(mark, attrs));
  tr.delete(start + textTo, start + to);
  if (inner) format(tr, inner, start);
  tr.delete(start + from, start + textFrom);
}

/** Whether the formatted text is still in its place, with the caret going on from it. */
function holds(tr: Transaction, last: Formatted | null): boolean {
  if (!last || (tr.selectionSet && !tr.docChanged)) return false;
  return [last.from, last.to].every((position) => tr.mapping.map(position, -1) === position);
}

/**
 * Undoes the formatting when what is typed next shows that the mark was not a closing one, as in `_a_b` and
 * `__init__.py`.
 */
function takeBack(view: EditorView, from: number, to: number, text: string): boolean {
  const { doc, tr } = view.state;
  const last = lastFormatted.getState(view.state);
  if (!last || from < last.to || from > last.to + 1 || view.composing) return false;
  const following = doc.textBetween(last.to, from, null, " ") + text;
  // A further mark may close a span around this one.
  if (/^[*_~`]/.test(following) || spanEndingAt(last.line + following, last.line.length)) return false;
  view.dispatch(tr.insertText(text, from, to).replaceWith(last.from, last.to, last.typed));
  return true;
}
