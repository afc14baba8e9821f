// @vitest-environment jsdom
import fc from "fast-check";
import { expect, test } from "vitest";
import { isMarkdownDocument } from "./paste/markdown-document";
import { TestEditor } from "./test-editor";

const settings = { seed: 12, numRuns: 250 };

const scraps = [
  ...'ab1é字😀   \t\u00a0*_`~[]()<>!#&\\|.-+=:@/"\n\n',
  ...["**", "__", "~~", "```", "- ", "1. ", "> ", "# ", "[ ] ", "[x] ", "---", "-|-", "\n\n", "<br>", "&amp;", "[^1]"],
  ...["*a*", "**b**", "`c`", "[d](/linked)", "https://g.h/", "www.i.j", "k@l.mn"],
];
const textOf = (parts: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength, size: "max" }).map((chosen) => chosen.join(""));

const place = fc.constantFrom(
  "‸",
  "one ‸two",
  "**one‸two** three",
  "`one‸two`",
  "## one‸",
  "> one‸\n\ntwo",
  "* one\n* ‸\n* two",
  "1. one\n   - [x] two‸three\n2. four",
  "| A | B |\n| - | - |\n| ‸ | one |",
  "| A‸ | B |\n| - | - |\n\none",
  "```\none‸\n```",
);

const editingKeys = ["Backspace", "Delete", "Tab", "Shift-Tab", "Enter", "Shift-Enter"];
const formattingKeys = ["b", "i", "e", "Shift-s", "Shift-7", "Shift-8", "Shift-b", "Alt-2", "Alt-c"].map(
  (key) => `Ctrl-${key}`,
);

const words = (text: string) => text.replace(/[^\p{L}😀]/gu, "");
const unspaced = (text: string) => text.replace(/\s/g, "");

test("whatever is typed opens again as it was shown, and only Markdown's marks leave the text", () => {
  const property = fc.property(place, textOf([...scraps, "↵"], 14), (text, keys) => {
    const editor = new TestEditor(text);
    const [before = "", after = ""] = text.replace("[x]", "").split("‸");
    editor.type(keys).save();
    // These take letters into a box, a link's address or a code block's language.
    if (/\[x|\]\(|```|~~~/.test(keys)) return;
    expect(words(editor.shown)).toBe(words(before + keys + after));
  });
  fc.assert(property, settings);
});

test("text that is formatted, indented and joined by keys opens again as it was shown", () => {
  const keys = fc.constantFrom(...editingKeys, ...formattingKeys);
  // A selection made by number could fall inside an emoji.
  const unsplittable = scraps.filter((scrap) => scrap !== "😀");
  const steps = fc.array(fc.tuple(textOf(unsplittable, 2), fc.nat(), fc.nat(4), keys), { minLength: 1, maxLength: 5 });
  const property = fc.property(place, steps, (text, steps) => {
    const editor = new TestEditor(text);
    for (const [typed, at, length, key] of steps) editor.type(typed).select(at, length).press(key);
    editor.save();
  });
  fc.assert(property, settings);
});

test("pasted text shows every character unless it is a Markdown document, and opens again as it was shown", () => {
  const property = fc.property(place, textOf(scraps, 20), (text, pasted) => {
    const editor = new TestEditor(text).paste(pasted);
    editor.save();
    if (!isMarkdownDocument(pasted)) expect(unspaced(editor.shown)).toContain(unspaced(pasted));
  });
  fc.assert(property, settings);
});

const tags = [
  ...["p", "div", "h2", "blockquote", "pre", "ul", "ol", "li", "b", "i", "s", "code"].map((tag) => [tag, tag]),
  ['a href="/linked"', "a"],
  ['span style="white-space: pre-wrap"', "span"],
  ["ul><li><input type=checkbox checked", "li></ul"],
  ["table><tr><td rowspan=2>1<td", "td><tr><td colspan=2>2</table"],
];

const { page } = fc.letrec<{ page: string; element: string }>((tie) => ({
  page: fc
    .array(
      fc.oneof(
        { maxDepth: 4, depthIdentifier: "page" },
        textOf(scraps, 3).map((text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")),
        fc.constantFrom("<br>", "<hr>"),
        { arbitrary: tie("element"), weight: 3 },
      ),
      { minLength: 1, maxLength: 3 },
    )
    .map((parts) => parts.join("")),
  element: fc
    .tuple(fc.constantFrom(...tags), tie("page"))
    .map(([[open, close], inner]) => `<${open}>${inner}</${close}>`),
}));

test("pasted HTML shows every word, and opens again as it was shown", () => {
  const property = fc.property(place, page, (text, html) => {
    const { textContent } = new DOMParser().parseFromString(html, "text/html").body;
    fc.pre(!isMarkdownDocument(textContent));
    const editor = new TestEditor(text).paste(textContent, html);
    editor.save();
    expect(words(editor.shown)).toContain(words(textContent));
  });
  fc.assert(property, settings);
});
