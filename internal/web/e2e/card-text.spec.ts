import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import type { Screen } from "./harness/screen";

const editor = (screen: Screen) => screen.field("Description");
const shown = (screen: Screen) => screen.page.locator(".markdown").first();

/** Types at the end of one of the editor's lines. */
async function append(screen: Screen, line: string, typed: string) {
  await editor(screen).getByText(line).click();
  await screen.page.keyboard.press("End");
  await screen.page.keyboard.type(typed);
}

test("edits of different paragraphs merge, and edits of the same one show both", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "First\n\nSecond\n\n* _Untouched_\n");
  const second = await account("Second Editor");
  await board.addMember(second, "editor");
  const path = `${board.path}?card=${board.cardId("Alpha")}`;
  const [ours, theirs] = [await open(owner, path), await open(second, path)];
  const saved = async () => (await board.card("Alpha")).description;

  async function bothEdit(ourLine: string, theirLine: string) {
    for (const screen of [ours, theirs]) await screen.button("Edit description").click();
    await append(ours, ourLine, " ours");
    await append(theirs, theirLine, " theirs");
    await theirs.button("Save").click();
    await expect(theirs.button("Edit description")).toBeVisible();
    await expect(editor(ours)).not.toContainText(`${theirLine} theirs`);
    await ours.button("Save").click();
  }

  await bothEdit("First", "Second");
  await expect.poll(saved).toBe("First ours\n\nSecond theirs\n\n* _Untouched_\n");
  await expect(shown(theirs)).toContainText("First ours");

  await bothEdit("First ours", "First ours");
  await expect(ours.page.getByRole("figure")).toHaveText(["MineFirst ours ours", "TheirsFirst ours theirs"]);
  expect(await saved()).toContain("First ours theirs\n\nSecond");
  await ours.button("Save the result").click();
  await expect.poll(saved).toBe("First ours ours\n\nFirst ours theirs\n\nSecond theirs\n\n* _Untouched_\n");
});

test("a draft survives a failed save, a closed dialog, a reload and a clash", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.button("Add a description").click();
  await editor(screen).fill("Mine");

  await screen.refuse(`**/cards/${board.cardId("Alpha")}`);
  await screen.button("Save").click();
  await expect(screen.page.getByRole("alert")).toContainText("Your text is kept");
  await screen.button("Close").click();
  await screen.card("Alpha").click();
  await expect(editor(screen)).toHaveText("Mine");

  await board.edit("Alpha", { description: "Theirs" });
  await screen.page.reload();
  await expect(editor(screen)).toHaveText("Mine");
  await screen.button("Save").click();
  await screen.button("Back to my text").click();
  await expect(editor(screen)).toHaveText("Mine");
  await screen.button("Save").click();
  await screen.page.getByLabel("Keep mine").check();
  await screen.button("Save the result").click();
  await expect(screen.button("Edit description")).toBeFocused();
  expect((await board.card("Alpha")).description.trim()).toBe("Mine");
});

test("what was typed in a card that gets deleted is offered to copy", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.button("Write a comment…").click();
  await screen.field("New comment").fill("A remark");
  await screen.button("Add a description").click();
  await editor(screen).fill("Mine");

  await board.archive("Alpha");
  await unwrap(owner.api.DELETE("/api/v1/cards/{id}", byId(board.cardId("Alpha"))));
  await expect(screen.field("Unsaved text")).toHaveValue(/^Mine\s+A remark\s*$/);
  await expect(screen.field("Unsaved text")).toBeFocused();
});

test("an editor with nothing typed follows the server, and saves nothing", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.button("Add a description").click();
  await expect(editor(screen)).toBeFocused();
  const { version } = await board.edit("Alpha", { description: "Odd\n===\n+ __spelling__\n\nA|B\n-|-\n\n<hr>" });
  await expect(editor(screen)).toContainText("spelling");
  await screen.button("Edit as Markdown").first().click();
  await screen.button("Edit as Markdown").first().click();
  await screen.button("Save").click();
  await expect(screen.button("Edit description")).toBeVisible();
  expect((await board.card("Alpha")).version).toBe(version);
});

test("what is typed and formatted is stored as Markdown", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  const { keyboard } = screen.page;
  await screen.button("Add a description").click();
  await expect(editor(screen)).toBeFocused();
  await keyboard.type("## Plan\n[x] One\nTwo\n\nSome **bold** and ");
  await screen.button("Link").click();
  await expect(screen.field("Address")).toBeFocused();
  await screen.field("Address").fill("javascript:void(0)");
  await screen.button("Apply").click();
  await expect(screen.dialog("Link")).toContainText("cannot be linked to");
  await screen.field("Address").fill("example.com");
  await screen.button("Apply").click();
  await expect(editor(screen)).toBeFocused();
  await keyboard.press("Enter");
  await screen.button("Table").first().click();
  await keyboard.type("A");
  await keyboard.press("Tab");
  await keyboard.type("B|C");
  await keyboard.press("ControlOrMeta+Enter");

  await expect(screen.button("Edit description")).toBeVisible();
  expect((await board.card("Alpha")).description.split("\n\n")).toEqual([
    "## Plan",
    "- [x] One\n- [ ] Two",
    "Some **bold** and [example.com](https://example.com)",
    "| A | B\\|C |\n| - | - |\n| | |\n| | |",
  ]);
});

test("pasted Markdown is formatted", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const text = "## Plan\n\n- [x] One\n- Two";
  await screen.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await screen.button("Add a description").click();
  await editor(screen).press("ControlOrMeta+v");
  await expect(editor(screen).getByRole("checkbox", { name: "One" })).toBeChecked();
  await screen.button("Edit as Markdown").first().click();
  await expect(editor(screen)).toHaveValue(text);
});

test("twenty ticks of one checklist at once all hold", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const checklist = [...Array(20).keys()].map((item) => `- [ ] Item ${item}.\n`).join("");
  await board.addCard("To do", "Alpha", checklist);
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  const box = (item: number) => screen.page.getByRole("checkbox", { name: `Item ${item}.` });
  await expect(box(0)).toBeVisible();

  const release = await screen.hold(`**/cards/${board.cardId("Alpha")}`);
  for (const item of [0, 1, 2, 2, 2]) await box(item).click();
  const others = [...Array(20).keys()].slice(3).map((item) => {
    const description = checklist.replace(`[ ] Item ${item}.`, `[x] Item ${item}.`);
    return board.edit("Alpha", { description, version: 1, merge: true });
  });
  release();
  await Promise.all(others);
  await expect.poll(async () => (await board.card("Alpha")).tasks_done).toBe(20);
  await expect(shown(screen).getByRole("checkbox", { checked: true })).toHaveCount(20);
});

test("two titles clash, and an old version can be compared and restored", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.field("Title").fill("Mine");
  await board.edit("Alpha", { title: "Theirs", description: "Added" });
  await screen.field("Title").press("Enter");
  await screen.page.getByLabel("Keep theirs").check();
  await screen.button("Save the result").click();
  await expect(screen.field("Title")).toHaveValue("Theirs");

  await screen.button("Versions").click();
  const versions = screen.dialog("Versions");
  await versions.getByRole("option", { name: /Version 2/ }).click();
  await expect(versions.getByRole("insertion")).toHaveText(["Theirs", "Added"]);
  await expect(versions.getByRole("deletion")).toHaveText(["Alpha"]);
  await versions.getByRole("option", { name: /Version 1/ }).click();
  await screen.button("Restore this version").click();
  await expect(screen.button("Add a description")).toBeVisible();
  expect(await board.card("Alpha")).toMatchObject({ title: "Theirs", description: "", version: 5 });

  await screen.button("Versions").click();
  await versions.getByRole("option", { name: "Version 3 (set aside)" }).click();
  await screen.button("Restore this title").click();
  await expect(screen.field("Title")).toHaveValue("Mine");
  expect(await board.card("Alpha")).toMatchObject({ title: "Mine", description: "", version: 6 });
});

test("a title changed by someone else shows at once, and does not stop our description", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.button("Add a description").click();
  await screen.field("Description").fill("Mine");

  await board.edit("Alpha", { title: "Renamed" });
  await expect(screen.field("Title")).toHaveValue("Renamed");
  await screen.button("Save").click();
  await expect.poll(() => board.card("Alpha")).toMatchObject({ title: "Renamed", description: "Mine" });
});

test("a save that ends after another card was opened goes to its own card", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.field("Title").fill("Alpha, renamed");
  const release = await screen.hold(`**/cards/${board.cardId("Alpha")}`);
  await screen.page.keyboard.press("Escape");
  await screen.card("Beta").click();
  await expect(screen.field("Title")).toHaveValue("Beta");

  release();
  await expect(screen.titles("To do")).toHaveText(["Alpha, renamed", "Beta"]);
  await expect(screen.field("Title")).toHaveValue("Beta");
});

test("Markdown is drawn, and markup in it stays text", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const text =
    "**Bold** <b>raw</b> [script](javascript:void(0)) [docs](/docs) ![chart](/chart.png)\n\n| A |\n|---|\n| 1 |\n\n<script>throw 1</script>";
  await board.addCard("To do", "<i>Alpha</i>", text);
  const screen = await open(owner, `${board.path}?card=${board.cardId("<i>Alpha</i>")}`);

  await expect(shown(screen).locator("strong")).toHaveText("Bold");
  await expect(shown(screen).getByRole("cell")).toHaveText("1");
  await expect(shown(screen)).toContainText("<b>raw</b>");
  await expect(shown(screen).getByRole("link")).toHaveText(["docs", "chart"]);
  await expect(shown(screen).locator("img, b, script")).toHaveCount(0);
  await expect(screen.titles("To do")).toHaveText(["<i>Alpha</i>"]);

  await screen.button("Edit description").click();
  await expect(editor(screen).locator("[data-source]")).toContainText([
    "<b>",
    "</b>",
    "![chart](/chart.png)",
    "<script>",
  ]);
  await expect(editor(screen).locator('img[src], b, script, a[href^="javascript"]')).toHaveCount(0);
});
