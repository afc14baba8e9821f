import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import { addNote } from "./harness/documents";
import { onDisk, pickFiles } from "./harness/files";
import { numbered } from "./harness/tags";

test("search finds cards in any script or letter case, and by number", async ({ owner, account, open }) => {
  await owner.createBoard({ "To do": ["証明書を更新する", "ПЕРЕЕЗД сервера", "Café 100% ready"] }, "Platform");
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  await owner.createBoard({ "To do": ["Gamma", "Delta"] }, "Website");
  await (await account("Stranger")).createBoard({ "To do": ["Переезд офиса"] });
  const screen = await open(owner, board.path);
  const field = screen.page.getByRole("combobox", { name: "Search" });
  const found = screen.page.getByRole("option");

  await screen.page.getByRole("navigation", { name: "Main" }).getByRole("button", { name: "Search" }).click();
  for (const [typed, title] of [
    ["更新", /証明書/],
    ["переезд", /ПЕРЕЕЗД/],
    ["CAFE", /Café/],
    ["%", /Café/],
  ] as const) {
    await field.fill(typed);
    await expect(screen.dialog("Search").getByRole("status")).toHaveText("1 result");
    await expect(found).toHaveText([title]);
  }
  await field.fill("'nothing\"");
  await expect(screen.dialog("Search")).toContainText("Nothing matches");

  // Enter is pressed before the answer, and this board's #2 comes before the others.
  const release = await screen.hold(/\/search\?/);
  await field.fill("#2");
  await screen.press("Enter");
  release();
  await expect(screen.page).toHaveURL(new RegExp(`${board.path}\\?card=${board.key}-2$`));

  await expect(screen.dialog(/-2$/)).toContainText("Beta");
  await screen.press("/");
  await screen.page.keyboard.type("alph\n");
  await expect(screen.dialog(/-1$/)).toContainText("Alpha");
});

test("the palette runs commands on the card in focus, and goes to boards", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  await owner.createBoard({ Ideas: [] }, "日本 launch");
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();

  await screen.press("j", "j", "ControlOrMeta+k");
  await screen.page.keyboard.type("move to…\n");
  await screen.page.getByRole("combobox", { name: "Move to" }).press("Enter");
  await expect.poll(() => board.titles("Done")).toEqual(["Beta"]);
  await expect(screen.focusedCard()).toHaveText("Beta");

  await screen.press("ControlOrMeta+k");
  const field = screen.page.getByRole("combobox", { name: "Command palette" });
  await field.fill("archive");
  // The Enter that confirms an input method's word runs nothing.
  await field.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await field.fill("日本");
  await screen.press("Enter");
  await expect(screen.columnNames()).toHaveText(["Ideas"]);
  expect(await board.titles("Done")).toEqual(["Beta"]);
});

test("a removed member's board leaves every list, and nothing more of it arrives", async ({ owner, account, open }) => {
  const editor = await account("Editor");
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.addMember(editor, "editor");
  await board.assign("Alpha", editor);
  const frames: string[] = [];
  const screen = await open(editor, board.path, {
    prepare: async ({ page }) =>
      page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(String(payload)))),
  });
  await expect(screen.page.locator(".connection")).toHaveText("Live");
  await board.addCard("To do", "Shared");
  await expect.poll(() => frames.join()).toContain("Shared");

  await board.removeMember(editor);
  await expect(screen.page.getByRole("heading", { name: "This board is not available" })).toBeVisible();
  await board.addCard("To do", "Private");
  // A later frame on the same socket shows that the earlier one would have come by now.
  await editor.createBoard({ "To do": [] }, "Own board");
  await expect(screen.page.getByRole("link", { name: "Own board" })).toBeVisible();
  expect(frames.join()).not.toContain("Private");

  await screen.press("g", "i");
  await expect(screen.page.getByRole("heading", { name: "Nothing here yet" })).toBeVisible();
  await screen.press("g", "m");
  await expect(screen.page.getByRole("heading", { name: "No cards are assigned to you" })).toBeVisible();
  await screen.press("/");
  await screen.page.keyboard.type("alpha");
  await expect(screen.dialog("Search")).toContainText("Nothing matches");
});

test("a card of an archived column is marked so, in the results and when opened", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [], Icebox: ["Frozen idea"] });
  await unwrap(owner.api.POST("/api/v1/columns/{id}/archive", byId(board.columnId("Icebox"))));
  const screen = await open(owner, board.path);
  await screen.press("ControlOrMeta+k");
  await screen.page.getByRole("dialog").locator("input").fill("frozen");
  await screen.page.getByText("Archived with Icebox").click();

  const notice = screen.page.getByText("This card is archived with its column");
  await expect(notice).toBeVisible();
  await screen.button("Restore column").click();
  await expect(notice).toBeHidden();
  await expect(screen.titles("Icebox")).toHaveText(["Frozen idea"]);
});

test("a hit shows its words, and opens at the comment, note or file", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const alpha = byId(board.cardId("Alpha"));
  for (const body of ["The `<b>` 🚀 **Zeppelin** has landed", ...numbered(55, "Remark")])
    await unwrap(owner.api.POST("/api/v1/cards/{id}/comments", { ...alpha, body: { body } }));
  await addNote(owner, board, "Minutes", "We hire a zeppelin.");
  const screen = await open(owner, `${board.path}?card=${board.key}-1`);
  const { page } = screen;
  await pickFiles(screen, "Attach a file", await onDisk("zeppelin.txt", "text"));
  await expect(page.getByRole("link", { name: "zeppelin.txt" })).toBeVisible();
  await screen.button("Close").click();

  await screen.press("/");
  await page.keyboard.type("zeppel");
  await expect(page.getByRole("option")).toHaveText([/zeppelin.txt/, /Minutes/, /The <b> 🚀 Zeppelin has landed/]);
  await expect(page.locator("mark")).toHaveText(["zeppel", "zeppel", "Zeppel"]);
  await expectNoViolationsInBothThemes(screen);
  await page.getByRole("option").last().click();
  const comment = page.getByRole("article").filter({ hasText: "has landed" });
  await expect(comment).toBeFocused();
  await expect(comment).toBeInViewport();
  await screen.button("Close").click();
  await expect(page).toHaveURL(new RegExp(`${board.path}$`));

  await screen.press("/");
  await page.keyboard.type("remark");
  await page.getByRole("option", { name: "Show more" }).click();
  await expect(page.getByRole("option")).toHaveCount(55);
  await screen.button("Open as a page").click();
  await page.getByRole("searchbox").fill("zeppelin");
  const results = page.getByRole("list", { name: "Results" }).getByRole("link");
  await expect(results).toHaveText(["Alpha", "Minutes", "Alpha"]);
  await expectNoViolationsInBothThemes(screen);
  await results.first().click();
  await expect(page.getByRole("listitem").filter({ hasText: "zeppelin.txt" })).toBeFocused();
  await page.goBack();
  await screen.choose(/^Search in/, "Notes");
  await expect(results).toHaveText(["Minutes"]);
  await results.click();
  await expect(page.getByText("We hire a zeppelin.")).toBeVisible();
  await expect(page).toHaveURL(/\/notes\/\d+$/);
});
