// @vitest-environment jsdom
import { describe, expect, test } from "vitest";
import { TestEditor } from "@/ui/rich-text/test-editor";

const pasted = (html: string, into = "") => new TestEditor(into).paste("fallback", html).save();

test("a file that is copied from a text stays a file, and no other address becomes one", () => {
  const copy = (address: string) =>
    `<p><span data-file="${address}" data-label="Shot" data-image="true">Shot</span></p>`;
  expect(pasted(copy("attachment:7"))).toBe("![Shot](attachment:7)");
  expect(pasted(copy("https://example.com/a.png"))).toBe("Shot");
});

describe("plain text", () => {
  test.each([
    "SELECT * FROM a and SELECT * FROM b",
    "__init__.py",
    "Use **this** and `that`",
    "First\nC:\\Users\\_x\\*.js\n\\\\server\\share",
    "- C:\\Users\\_x\\*.js\n- [ ] other",
    "- __init__.py\n- __main__.py",
    "# install\nmake install\n# run\n./run *.txt",
    "#!/bin/sh\n## usage\nls",
    "def f(*args, **kwargs):\n    return a * b\n\tpass",
    "- removed\n- gone\n+ added",
    "steps:\n  name: a\n  with:\n  - b\n  - c",
    "2019. Founded\n2024. Sold",
    "Title\n-----\n<b>&amp; &#35;</b>",
    "a\tb\n1\t2",
    "> 5",
    "/**\n * Adds two.\n * Returns the sum.\n */",
    "* * * * * /bin/a\n* * * * * /bin/b",
    "## Ports\n# The one to use\n# (default 22)",
    "Intro\n~~~~~\nUsage\n~~~~~",
  ])("%j stays as it is", (text) => {
    const editor = new TestEditor().paste(text);
    expect(editor.shown).toBe(text);
    editor.save();
  });

  test.each([
    "# Head",
    "## Plan\n\n- [x] One\n- Two",
    "# Head\n\nSome **bold** and `a * b`",
    "1. one\n2. two",
    "## Plan\n\n**_Both_** marks",
    "Run:\n\n```sh\nls *.go\n```",
    "| A |\n| - |\n| 1 |",
    "See [the docs](https://example.com)",
  ])("%j is Markdown", (text) => {
    expect(new TestEditor().paste(text.replaceAll("\n", "\r\n")).save()).toBe(text);
  });

  test("a Markdown document keeps the marks of its names and sums", () => {
    const editor = new TestEditor().paste("- [ ] **Drop** __init__.py\n- [x] 2*3*4, a***b***c, *.js,*.ts");
    expect(editor.shown.trim()).toBe("Drop __init__.py\n2*3*4, a***b***c, *.js,*.ts");
    expect(editor.save()).toContain("- [ ] **Drop**");
  });

  test("stays plain with Shift, and in code", () => {
    const text = "## a\n\n- b\n- c";
    const withShift = new TestEditor().press("Ctrl-Shift-V");
    expect(withShift.paste(text, "<h2>a</h2>").shown).toBe("## a\n- b\n- c");
    expect(new TestEditor("```\n‸\n```").paste(text, "<h2>a</h2>").save()).toBe(`\`\`\`\n${text}\n\`\`\``);
    expect(new TestEditor("`a‸b`").paste("[c](https://d.e)").save()).toBe("`a[c](https://d.e)b`");
  });

  test("takes the formatting around it, and an address links the selected words", () => {
    expect(new TestEditor("**a‸b**").paste(" c ").save()).toBe("**a c b**");
    const editor = new TestEditor("the docs").select(5, 4);
    expect(editor.paste("https://example.com").save()).toBe("the [docs](https://example.com)");
  });
});

describe("from a code editor", () => {
  const coloured = (text: string) =>
    `<meta charset="utf-8"><div style="color: #ccc;font-family: Menlo, monospace;white-space: pre;">${text
      .split("\n")
      .map((line) => `<div><span style="color: #569cd6;font-weight: bold;">${line}</span></div>`)
      .join("")}</div>`;

  test.each([
    ["markdown", "# Head\ntext", "# Head\n\ntext"],
    [undefined, "# Head\n\n- a\n- b", "# Head\n\n- a\n- b"],
    [undefined, "# Head\nSome **bold**", "# Head\n\nSome **bold**"],
    ["python", "# Head\n\nx\n", "```python\n# Head\n\nx\n```"],
    [undefined, "if a:\n  b", "```\nif a:\n  b\n```"],
    ["sql", "a * b * c", "a \\* b \\* c"],
    ["plaintext", "a\nb", "a\nb"],
  ])("%s: %j", (mode, text, saved) => {
    const data = { "vscode-editor-data": mode ? JSON.stringify({ version: 1, mode }) : "" };
    expect(new TestEditor().paste(text, coloured(text), data).save()).toBe(saved);
  });
});

describe("HTML", () => {
  const wordItem = (level: number, marker: string, text: string) =>
    `<p class=MsoListParagraph style='text-indent:-.25in;mso-list:l0 level${level} lfo1'><![if !supportLists]><span
    style='font-family:Symbol'><span style='mso-list:Ignore'>${marker}<span style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp;
    </span></span></span><![endif]>${text}<o:p></o:p></p>\n`;
  const docsText = (text: string, style = "font-weight:400") =>
    `<p dir="ltr" role="presentation"><span style="${style};white-space:pre;white-space:pre-wrap;">${text}</span></p>`;
  const docsTask = (checked: boolean, text: string) =>
    `<li role="checkbox" aria-checked="${checked}" style="white-space:pre;"><img src="data:image/png;base64,AA" aria-roledescription="checkbox">${text}</li>`;

  test.each([
    [
      "Word",
      `<html><head><title>Doc</title><style>p{margin:0}</style></head><body><!--StartFragment--><h1>Plan</h1>
      <p class=MsoNormal>Some <b>bold</b>\ntext, 10<sup>2</sup><o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>
      ${wordItem(1, "3.", "One")}${wordItem(2, "o", "Deep")}${wordItem(1, "4.", "Two")}${wordItem(1, "·", "Dot")}
      <p><img src="file:///C:/clip_image001.png" alt="Chart"></p><!--EndFragment--></body></html>`,
      "# Plan\n\nSome **bold** text, 10²\n\n3. One\n   - Deep\n4. Two\n\n- Dot\n\n\\[Image: Chart]",
    ],
    [
      "Google Docs",
      `<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1">${docsText("a  b")}<br>${docsText("Bold", "font-weight:700;font-style:italic")}<ol><li>${docsText("One")}</li><ol><li>${docsText("Deep")}</li></ol></ol><ul>${docsTask(true, docsText("Done", "text-decoration:line-through"))}${docsTask(false, docsText("Open"))}</ul></b><br class="Apple-interchange-newline">`,
      "a  b\n\n**_Bold_**\n\n1. One\n   1. Deep\n\n- [x] Done\n- [ ] Open",
    ],
    [
      "Slack",
      `<div>Hi <img src="https://example.com/1.png" alt=":wave:" data-stringify-emoji=":wave:"><span data-stringify-type="paragraph-break"></span>Bye <img src="https://example.com/2.svg" alt="😀"></div>`,
      "Hi :wave:\n\nBye 😀",
    ],
    [
      "Confluence",
      `<ul class="inline-task-list"><li class="checked" data-inline-task-id="1">Done</li><li data-inline-task-id="2">Open</li></ul>
      <p>Hi <img class="emoticon" alt="(smile)" src="https://example.com/s.svg"></p>
      <div data-node-type="actionList"><div data-task-local-id="a" data-task-state="DONE">Sent</div><div data-task-local-id="b"><input type="checkbox"><div>Paid</div></div></div>
      <div class="code-block"><code class="language-sql" style="white-space: pre;"><span class="linenumber">1</span>SELECT *\n<span class="linenumber">2</span>  FROM a</code></div>`,
      "- [x] Done\n- [ ] Open\n\nHi (smile)\n\n- [x] Sent\n- [ ] Paid\n\n```sql\nSELECT *\n  FROM a\n```",
    ],
    [
      "GitHub",
      `<h2 style="font-weight: 600">Steps<a class="anchor" href="#steps"><svg><title>Link</title></svg></a></h2>
      <ul class="contains-task-list"><li class="task-list-item"><input type="checkbox" checked disabled> Done<ul><li>Plain</li></ul></li>
      <li><p><input type="checkbox"> Run<span>&nbsp;</span><code>0 * * * *</code></p></li></ul>
      <div class="highlight highlight-source-go"><pre><span class="pl-c">// *a*</span>\n\tb\n</pre></div>
      <p><a href="https://example.com/big"><img src="https://example.com/small" alt="Shot"></a> <img src="https://example.com/a.png"></p>`,
      "## Steps\n\n- [x] Done\n  - Plain\n- [ ] Run `0 * * * *`\n\n```go\n// *a*\n\tb\n```\n\n[Shot](https://example.com/big) [Image](https://example.com/a.png)",
    ],
    [
      "a spreadsheet",
      `<google-sheets-html-origin><style>td{border:0}</style><table><colgroup><col></colgroup><tr><td>A</td><td style="text-align:right">B</td></tr><tr><td>a|b<br>c</td><td></td></tr></table>`,
      "| A | B |\n| - | -: |\n| a\\|b<br>c | |",
    ],
    ["a single cell", "<table><tr><td>12</td></tr></table>", "12"],
    ["cells without their table", "<tr><td>a</td><td>b</td></tr>", "| a | b |\n| - | - |"],
    [
      "merged cells",
      `<table><caption>Staff</caption><tr><th>Team<th>Name<th>Day<tr><td rowspan=2>Ops<td>Ann<td>Mon<tr><td>Bo<td>Tue<tr><td colspan=2>All<td>Wed<tr><td>Short</table>`,
      "Staff\n\n| Team | Name | Day |\n| - | - | - |\n| Ops | Ann | Mon |\n| | Bo | Tue |\n| All | | Wed |\n| Short | | |",
    ],
    [
      "blocks in cells",
      "<table><tr><td><p>a</p><p>b</p><td><ol><li>c<ul><li>d</ul></ol><td><table><tr><td>e<td>f</table><td><pre>g\\|h</pre></table>",
      "| a<br>b | 1. c<br>  • d | e \\| f | `g\\`\\|`h` |\n| - | - | - | - |",
    ],
    [
      "what has no Markdown",
      `<ol type="a" start="-2"><li><h3>a</h3></li><li><pre>b</pre></li></ol><p><u>c</u> <a href="javascript:d()">d</a><span style="display: none">e</span><script>f</script> &lt;p style="g"></p>`,
      '1. a\n2.\n   ```\n   b\n   ```\n\nc d \\<p style="g">',
    ],
    ["nothing", "<p> </p>", "fallback"],
  ])("from %s", (_, html, saved) => {
    expect(pasted(html)).toBe(saved);
  });

  test("from this editor comes back the same", () => {
    const text =
      "# A  b\n\n- [x] c\n  1. d\n\n| e | f |\n| -: | - |\n| g<br>h | <https://i.j> |\n\n<div>k</div>\n\n```js\nl\n```";
    const { view, state } = new TestEditor(text).editor;
    expect(pasted(view.serializeForClipboard(state.doc.slice(0)).dom.innerHTML)).toBe(text);
  });

  test("keeps the spaces around a few words", () => {
    expect(new TestEditor("a‸d").paste(" b c ", "<span> b <i>c</i> </span>").save()).toBe("a b *c* d");
  });
});

describe("into", () => {
  const list = "<ul><li>x</li><li>y</li></ul>";
  const table = (cells: string) => `| A | B |\n| - | - |\n| ${cells} |`;

  test.each([
    ["a cell, paragraphs", table("1‸ | 2"), "<p>x</p><p>y</p>", table("1x<br>y | 2")],
    ["a cell, a list", table("‸ | 2"), list, table("• x<br>• y | 2")],
    ["a cell, cells", table("‸ | 2"), "<table><tr><th>x<th>y</table>", table("x | y")],
    ["an empty bullet", "- a\n- ‸\n- b", list, "- a\n- x\n- y\n- b"],
    ["the only bullet", "- ‸", "<ol><li>x<li>y</ol>", "1. x\n2. y"],
    ["an item's end", "1. a‸\n2. b", list, "1. a\n2. x\n3. y\n2. b"],
    ["an item's middle", "- a‸b", list, "- a\n- x\n- y\n- b"],
    ["a list, with more after it", "- a‸\n- b", `${list}<p>z</p>`, "- a\n- x\n- y\n\nz\n\n- b"],
    ["a heading", "# a‸b", "<p>x</p>", "# axb"],
    ["a line, a heading's words", "a‸b", "<h1>x</h1>", "axb"],
    ["a line, a list", "a‸b", list, "a\n\n- x\n- y\n\nb"],
  ])("%s", (_, text, html, saved) => {
    expect(pasted(html, text)).toBe(saved);
  });
});
