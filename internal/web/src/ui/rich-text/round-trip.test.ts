import { getSchema } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { Transform } from "@tiptap/pm/transform";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read } from "./read";
import { extensions } from "./schema";
import { write } from "./write";

const schema = getSchema(extensions);

function edited(text: string, change: (editing: Transform) => unknown): string {
  const reading = read(text, schema);
  const editing = new Transform(reading.doc);
  change(editing);
  return write(editing.doc, reading);
}

function find(doc: Node, text: string): number {
  let found = -1;
  doc.descendants((node, position) => {
    if (found < 0 && node.text?.includes(text)) found = position + node.text.indexOf(text);
  });
  if (found < 0) throw new Error(`The document has no ${text}`);
  return found;
}

const typeBefore = (word: string, typed: string) => (editing: Transform) =>
  editing.insert(find(editing.doc, word), schema.text(typed));

const remove = (word: string, depth: number) => (editing: Transform) => {
  const at = editing.doc.resolve(find(editing.doc, word));
  editing.delete(at.before(depth), at.after(depth));
};

const samples = [
  "Some _spelled_ __oddly__ text\nover two lines",
  "Underlined\n===",
  "## Closed ##",
  "* one\n* [X] two\n    * _deep_\n* [ ] **three**",
  "3) three\n3) again\n\n   more",
  "+ loose\n\n+ items",
  "> quoted\nlazily\n>\n> - and listed",
  "~~~js title=a\nlet a;\n\n~~~",
  "Name|Size\n:--|--:\n`a\\|b`|1\nshort",
  "___",
  "<details>\n<summary>Raw</summary>\n</details>",
  "A note[^1], a [reference][r], <kbd>Ctrl</kbd> and ![a picture](p.png)",
  "![A \\[shot\\]](attachment:1)",
  "- **See ![](attachment:2 'title')** and [the _plan_](attachment:3)",
  "[^1]: The footnote",
  '[r]: <https://example.com> "Title"',
  "A [link](https://example.com/a_b 'title'), www.example.com and &copy;  \nbroken",
];

describe("an edit", () => {
  test.each([
    ["a paragraph", "_one_\n\n\n__two__ here\n", "here", "_one_\n\n\n**two** Xhere\n"],
    ["one item", "* _one_\n*   two\n* [X] _three_", "two", "* _one_\n*   Xtwo\n* [X] _three_"],
    ["a parent item", "1) one\n    + _deep_\n1) _two_", "one", "1) Xone\n    + _deep_\n1) _two_"],
    ["a nested item", "* _one_\n  + a\n  + _b_", "a", "* _one_\n  + Xa\n  + _b_"],
    ["a task's sub-item", "- [ ] __one__\n  - a", "a", "- [ ] __one__\n  - Xa"],
    ["a table row", "A|B\n:-|--\n_1_|2\n3|4", "3", "A|B\n:-|--\n_1_|2\n| X3 | 4 |"],
    ["a quote", "> _one_\n>\n> two", "two", "> _one_\n>\n> Xtwo"],
    ["beside raw HTML", "a <b>b</b> ![c](d) e[^1]\n\n[^1]: f", "e", "a <b>b</b> ![c](d) Xe[^1]\n\n[^1]: f"],
    ["beside files", "a ![b](attachment:1) [c](attachment:2)", "a", "Xa ![b](attachment:1) [c](attachment:2)"],
    ["raw HTML", "<div>\n*a*\n</div>", "*a*", "<div>\nX*a*\n</div>"],
    ["beside a mention", "hi @first_last", "hi", "Xhi @first_last"],
    ["with Windows line ends", "_a_\r\n\r\nb\r\n", "b", "_a_\r\n\r\nXb\r\n"],
  ])("of %s changes nothing else", (_, text, word, expected) => {
    expect(edited(text, typeBefore(word, "X"))).toBe(expected);
  });

  test("keeps typed marks as text", () => {
    expect(edited("a", typeBefore("a", "# *not* <b> "))).toBe("\\# \\*not\\* \\<b> a");
  });

  test("that adds an item spells it like its neighbours", () => {
    const item = schema.node("listItem", { checked: false }, schema.node("paragraph", null, schema.text("new")));
    const add = (editing: Transform) => editing.insert(editing.doc.resolve(find(editing.doc, "b")).after(4), item);
    expect(edited("* a\n    + _b_\n    + _c_", add)).toBe("* a\n    + _b_\n    + [ ] new\n    + _c_");
  });

  test("that removes the first item keeps the list's start", () => {
    expect(edited("1. a\n2. _b_\n3. _c_", remove("a", 2))).toBe("1. _b_\n3. _c_");
  });

  test("does not let a list take in the code that now follows it", () => {
    expect(edited("- a\n\nb\n\n    code", remove("b", 1))).toBe("- a\n\n```\ncode\n```");
  });

  test("closes an open fence before a new block", () => {
    const added = schema.node("paragraph", null, schema.text("after"));
    expect(edited("```\ncode", (editing) => editing.insert(editing.doc.content.size, added))).toBe(
      "```\ncode\n```\n\nafter",
    );
  });
});

describe("any text", () => {
  const settings = { seed: 5, numRuns: 150 };
  const documents = fc.shuffledSubarray(samples, { minLength: 1, maxLength: 6 });
  const scraps = [
    "- ",
    "1. ",
    "> ",
    "  ",
    "\t",
    "\n",
    "\n\n",
    "\r\n",
    "a",
    "b c",
    "*",
    "`",
    "```",
    "|",
    "-|-",
    "[ ] ",
    "<p>",
    "#",
    "[a]: b",
    "\\",
  ];
  const soup = fc.array(fc.constantFrom(...scraps), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));

  test("is the same after opening and closing", () => {
    const texts = fc.oneof(
      soup,
      documents.map((blocks) => blocks.join("\n\n")),
    );
    fc.assert(
      fc.property(texts, (text) => void expect(edited(text, () => {})).toBe(text)),
      { ...settings, numRuns: 2000 },
    );
  });

  test("reads back as it was edited, with every other block's source kept", () => {
    const shape = (doc: Node) => JSON.stringify(doc, (key, value) => (key === "origin" ? undefined : value));
    const property = fc.property(documents, fc.nat(), (blocks, pick) => {
      const reading = read(blocks.join("\n\n"), schema);
      const places: number[] = [];
      reading.doc.descendants((node, position) => {
        if (node.isTextblock && node.type.name !== "sourceBlock") places.push(position + 1);
      });
      const place = places[pick % places.length];
      fc.pre(place !== undefined);

      const { doc } = new Transform(reading.doc).insert(place, schema.text("*typed*"));
      const text = write(doc, reading);
      expect(shape(read(text, schema).doc)).toBe(shape(doc));
      for (const block of blocks.toSpliced(doc.resolve(place).index(0), 1)) expect(text).toContain(block);
    });
    fc.assert(property, settings);
  });
});

test("typed text and its formatting read back the same", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab1 *_`~[]()<>!#&\\|.-:@"), minLength: 1, maxLength: 5 });
  const link = schema.mark("link", { href: "https://example.com/a b" });
  const marks = fc.subarray([link, ...["bold", "italic", "code"].map((name) => schema.mark(name))], { maxLength: 2 });
  const letters = (doc: Node) =>
    doc
      .child(0)
      .children.flatMap(({ text = "", marks }) =>
        [...text.replaceAll(" ", "")].map((letter) => letter + marks.map(({ type }) => type.name)),
      );
  const property = fc.property(fc.array(fc.tuple(text, marks), { minLength: 1, maxLength: 3 }), (runs) => {
    const spans = runs.flatMap(([text, marks]) => [schema.text(text, marks), schema.text(" ")]);
    const doc = schema.node("doc", null, schema.node("paragraph", null, spans));
    expect(letters(read(write(doc, read("", schema)), schema).doc)).toEqual(letters(doc));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
