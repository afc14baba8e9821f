import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";
import { openCard } from "./harness/card";
import { pointIn, type Screen } from "./harness/screen";
import { numbered } from "./harness/tags";

const editor = (screen: Screen) => screen.field("Description");
const shown = (screen: Screen) => screen.page.locator(".markdown").first();

/** Pastes through the browser's own clipboard. */
async function paste({ page }: Screen, text: string, html?: string) {
  const types = Object.entries({ "text/plain": text, ...(html && { "text/html": html }) });
  await page.evaluate((types) => {
    function fill(event: ClipboardEvent) {
      for (const [type, data] of types) event.clipboardData?.setData(type, data);
      event.preventDefault();
      event.stopPropagation();
    }
    addEventListener("copy", fill, { capture: true, once: true });
    document.execCommand("copy");
  }, types);
  await page.keyboard.press("ControlOrMeta+v");
}

test("typed and pasted text keeps every character, with a filter on and a slow save", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [...numbered(70), "Alpha"] });
  const screen = await open(owner, `${board.path}?q=Card&card=${board.cardId("Alpha")}`);
  const { keyboard } = screen.page;
  const typed = "2 * 3 * 4, *.js and *.ts, __init__.py, _a_b";
  const pasted = "SELECT * FROM a and SELECT * FROM b\n  C:\\Users\\_x\\*.js";

  await screen.button("Add a description").click();
  await expect(editor(screen)).toBeFocused();
  await keyboard.type(`${typed}\n\`a * b * c\` **bold** [label](example.com) https://example.com/Go_(game)\n`);
  await paste(screen, pasted);
  await keyboard.press("Enter");
  await paste(screen, "# Head", '<div style="font-family: monospace; white-space: pre"><span># Head</span></div>');
  await keyboard.press("Enter");
  await paste(
    screen,
    "",
    `<b style="font-weight:normal"><p><span style="font-weight:700">Cron</span> <code>0 * * * *</code>
    <img src="https://example.com/chart.png" alt="Chart"></p><table><tr><th>Team<th>Name
    <tr><td rowspan="2">Ops<td>Ann<tr><td>Bo</table></b>`,
  );
  await editor(screen).getByRole("cell", { name: "Bo" }).click();
  await expect(screen.button("Change the table")).toBeVisible();
  await keyboard.type("\nCy");
  await keyboard.press("Shift+Enter");
  await paste(screen, "x\ny", "<ul><li>x</li><li>y</li></ul>");

  async function expectEverything() {
    const text = shown(screen);
    await expect(text.locator("p").first()).toHaveText(typed);
    expect(await text.locator("p").nth(2).innerText()).toBe(pasted);
    await expect(text.locator("code")).toHaveText(["a * b * c", "0 * * * *"]);
    await expect(text.locator("strong")).toHaveText(["bold", "Cron"]);
    await expect(text.getByRole("link")).toHaveText(["label", "https://example.com/Go_(game)", "Chart"]);
    await expect(text.getByRole("heading")).toHaveText("Head");
    expect(await text.getByRole("cell").last().innerText()).toBe("Bo\nCy\n• x\n• y");
  }
  await expectEverything();

  const release = await screen.hold(`**/cards/${board.cardId("Alpha")}`);
  await screen.button("Save").click();
  await expectEverything();
  release();
  await expect(screen.button("Edit description")).toBeVisible();
  await expectEverything();
  expect((await board.card("Alpha")).description).toContain("| Ops | Ann |\n| | Bo<br>Cy<br>• x<br>• y |");
  await screen.button("Edit description").click();
  await expect(editor(screen)).toBeFocused();
  await expectEverything();
});

test("a comment takes tasks copied from the description, a drop and a mention", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard(
    "To do",
    "Alpha",
    "Steps\n\n- [x] One\n- [ ] Two\n- [ ] Three\n\n| A | B |\n| - | - |\n| 1 | 2 |",
  );
  const screen = await openCard(open, owner, board, "Alpha");
  const { page } = screen;
  await shown(screen).getByRole("checkbox", { name: "Two" }).click();
  await expect.poll(async () => (await board.card("Alpha")).tasks_done).toBe(2);
  await shown(screen).selectText();
  await page.keyboard.press("ControlOrMeta+c");

  await screen.button("Write a comment…").click();
  const comment = screen.field("New comment");
  await expect(comment).toBeFocused();
  await page.keyboard.type("@");
  await expect(page.getByRole("listbox", { name: "People" })).toBeVisible();
  // As Safari reports the Enter that confirms a word.
  await comment.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(comment).toHaveText("@");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");

  const cell = comment.getByRole("cell").last();
  await cell.scrollIntoViewIfNeeded();
  const { x, y } = await pointIn(cell);
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.setData("text/html", '<p style="color: red">*a*</p><p>b</p>');
    return data;
  });
  await cell.dispatchEvent("drop", { dataTransfer, clientX: x, clientY: y });
  await page.keyboard.press("ControlOrMeta+Enter");

  const saved = async () =>
    (await unwrap(owner.api.GET("/api/v1/cards/{id}/comments", byId(board.cardId("Alpha"))))).comments;
  const body = "Steps\n\n- [x] One\n- [x] Two\n- [ ] Three\n\n| A | B |\n| - | - |\n| 1 | 2\\*a\\*<br>b |";
  await expect.poll(saved).toMatchObject([{ body }]);
});

test("the caret keeps its place when someone else's save arrives", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "Ours");
  const screen = await openCard(open, owner, board, "Alpha");
  await screen.button("Edit description").click();
  await expect(editor(screen)).toBeFocused();
  await board.edit("Alpha", { description: "A new first paragraph\n\nOurs" });
  await expect(editor(screen)).toContainText("A new first paragraph");
  await screen.page.keyboard.type(" too");
  await screen.button("Save").click();
  await expect.poll(async () => (await board.card("Alpha")).description).toBe("A new first paragraph\n\nOurs too");
});

test("a wide table scrolls on a phone", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const row = (cell: string) => `${`| ${cell} `.repeat(7)}|\n`;
  await board.addCard("To do", "Alpha", row("Department") + row("-") + row("Engineering"));
  const screen = await openCard(open, owner, board, "Alpha", phone);

  async function expectWholeWords() {
    const measured = await shown(screen)
      .locator("table")
      .evaluate((table) => {
        const word = document.createRange();
        word.selectNodeContents(table.querySelector("td p, td:not(:has(p))") ?? table);
        const box = table.parentElement ?? table;
        box.scrollLeft = box.scrollWidth;
        return { lines: word.getClientRects().length, scrolls: box.scrollLeft > 0, fits: box.clientWidth <= 390 };
      });
    expect(measured).toEqual({ lines: 1, scrolls: true, fits: true });
  }
  await expectWholeWords();
  await expectNoViolations(screen);
  await screen.button("Edit description").click();
  await expect(editor(screen)).toBeFocused();
  await expectWholeWords();
});

test("keys pressed while the editor loads or opens are kept", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "We");
  const screen = await openCard(open, owner, board, "Alpha");
  const { keyboard } = screen.page;
  const release = await screen.hold(/RichTextField.*\.js/);
  await screen.button("Edit description").click();
  await keyboard.type(" expect 2*3*4 ");
  release();
  await keyboard.type("cases, typed as it arrives", { delay: 30 });
  await expect(editor(screen)).toBeFocused();
  await screen.press("ControlOrMeta+Enter");
  await expect(screen.button("Edit description")).toBeVisible();
  await expect(shown(screen)).toHaveText("We expect 2*3*4 cases, typed as it arrives");

  await screen.button("Write a comment…").click();
  await keyboard.type("A quick one");
  await screen.press("ControlOrMeta+Enter");
  await expect(screen.page.getByRole("article")).toContainText("A quick one");
});
