// @vitest-environment jsdom
import { expect, test } from "vitest";
import { TestEditor } from "./test-editor";

test.each([
  "2 * 3 * 4",
  "2*3*4 and a**2 + b**2",
  "price*count*rate and x**y**z",
  "*.js and *.ts, or *.js,*.ts",
  "src/**/*.go and src/*/a/*.go",
  "COUNT(*) and COUNT(*), *.js and src/*",
  "**/dist/** and */5 */2",
  "SELECT * FROM a and SELECT * FROM b",
  "__init__.py, _private_name and snake_case_name",
  "C:\\Users\\_x\\*.js",
  "(*a)(*b) /* note */",
  "~/a and ~/b, ~5~",
  "rows[0](x) a[0][1](x) [no](javascript:void(0))",
  "it`s Bob`s",
  "`unclosed *a* **b**",
  "007. Bond",
  "1999.\n-\n#\n--->",
  "  indented,  and spaced",
])("typing %j keeps every character", (text) => {
  const editor = new TestEditor().type(text);
  expect(editor.shown).toBe(text);
  editor.save();
});

test.each([
  ["**bold**, *one* _two_ ~~gone~~ `code` on", "**bold**, *one* *two* ~~gone~~ `code` on"],
  ["***both*** **a *b* c** (**_d_**)", "**_both_** **a *b* c** (**_d_**)"],
  ["un**believ**able", "un**believ**able"],
  ["**a**/**b**s 这是**重点**。", "**a**/**b**s 这是**重点**。"],
  ["`a * b * c` `**x** _y_` **`z`** ``a`b``", "`a * b * c` `**x** _y_` **`z`** ``a`b``"],
  ["`C:\\` *a\\_b*", "`C:\\` *a\\\\\\_b*"],
  ["```sh\n# *a* `b`", "```sh\n# *a* `b`\n```"],
  ["[label](https://example.com/a_(b)) on", "[label](https://example.com/a_\\(b\\)) on"],
  ["[a *b*](example.com)", "[a *b*](https://example.com)"],
  ["See https://example.com/Go_(game)", "See <https://example.com/Go_(game)>"],
  ["(https://example.com/_a_/b). ann@example.com", "(<https://example.com/_a_/b>). <ann@example.com>"],
  ["`curl https://example.com `", "`curl https://example.com `"],
  [
    "**https://example.com** (www.example.com)s",
    "**<https://example.com>** ([www.example.com](http://www.example.com))s",
  ],
  ["## # One\n---\n> two", "## # One\n\n***\n\n> two"],
  ["1. a\nb\n\n\n1. c\nd", "1. a\n2. b\n\n1) c\n2) d"],
  ["- a\n\n\n- b\n\n\n- c", "- a\n\n* b\n\n- c"],
  ["42. ", "42."],
  ["- a↵b", "- a\n  b"],
  ["# a↵b", "# a<br>b"],
])("typing %j saves %j", (keys, saved) => {
  expect(new TestEditor().type(keys).save()).toBe(saved);
});

test("code that is partly bold stays one piece of code", () => {
  expect(new TestEditor().press("Ctrl-e").type("a").press("Ctrl-b").type(" ").press("Ctrl-b").type("b").save()).toBe(
    "`a b`",
  );
});

test("Backspace takes a shortcut back", () => {
  expect(new TestEditor().type("a *b*").press("Backspace").shown).toBe("a *b*");
});

test("an address follows its text", () => {
  expect(new TestEditor("<https://example.com/1‸>").type("2").save()).toBe("<https://example.com/12>");
});

test("Enter and Shift+Enter break a cell's line, and block marks stay text there", () => {
  const editor = new TestEditor("| A |\n| - |\n| ‸ |").type("- a\nb↵c");
  expect(editor.save()).toBe("| A |\n| - |\n| - a<br>b<br>c |");
});

test("the row under a deleted header becomes the header", () => {
  const editor = new TestEditor("| A‸ |\n| -: |\n| b |\n| c |");
  editor.editor.chain().deleteRow().addRowAfter().run();
  expect(editor.save()).toBe("| b |\n| -: |\n| |\n| c |");
});

test("a task with no words keeps its box", () => {
  expect(new TestEditor().type("[x] a\n").save()).toBe("- [x] a\n- [ ] &#32;");
});
