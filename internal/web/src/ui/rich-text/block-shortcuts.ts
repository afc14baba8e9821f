import { Extension, InputRule, textblockTypeInputRule, wrappingInputRule } from "@tiptap/core";

/** Turns a paragraph into the block whose Markdown is typed at its start. */
export const BlockShortcuts = Extension.create({
  name: "blockShortcuts",
  // Enter reaches these before the lists' own keys.
  priority: 200,

  addInputRules() {
    const { heading, codeBlock, blockquote, bulletList, orderedList, horizontalRule } = this.editor.schema.nodes;
    if (!heading || !codeBlock || !blockquote || !bulletList || !orderedList || !horizontalRule) return [];
    const rules = [
      textblockTypeInputRule({
        find: /^(#{1,6}) $/,
        type: heading,
        getAttributes: ([, marks = ""]) => ({ level: marks.length }),
      }),
      textblockTypeInputRule({
        find: /^(?:```|~~~)([\w+#-]+)?[ \n]$/,
        type: codeBlock,
        getAttributes: ([, language]) => ({ language }),
      }),
      wrappingInputRule({ find: /^> $/, type: blockquote }),
      wrappingInputRule({ find: /^[-+*] $/, type: bulletList }),
      wrappingInputRule({
        find: /^(0|[1-9]\d{0,7})\. $/,
        type: orderedList,
        getAttributes: ([, number]) => ({ start: Number(number) }),
        joinPredicate: ([, number], list) => list.attrs.start + list.childCount === Number(number),
      }),
      new InputRule({
        // A phone's keyboard turns the first two hyphens into a dash.
        find: /^(?:---|—-|___|\*\*\*)[ \n]$/,
        handler({ state: { tr }, range }) {
          const $from = tr.doc.resolve(range.from);
          if (!$from.node(-1).canReplaceWith($from.index(-1), $from.index(-1), horizontalRule)) return null;
          tr.delete(range.from, range.to).insert($from.before(), horizontalRule.create());
        },
      }),
    ];
    return rules.map(inParagraphs);
  },
});

export const inParagraphs = ({ find, handler }: InputRule) =>
  new InputRule({
    find,
    handler: (typed) => (typed.state.selection.$from.parent.type.name === "paragraph" ? handler(typed) : null),
  });
