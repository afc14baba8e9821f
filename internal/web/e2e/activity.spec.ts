import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";
import { comment } from "./harness/card";
import { numbered } from "./harness/tags";

test("activity is live under a filter, pages, and marks what is new", async ({ owner, account, open }) => {
  const many = Array.from({ length: 55 }, (_, index) => `Chore ${index}`);
  const board = await owner.createBoard({ "To do": ["Ship it", ...many], Doing: [] });
  const editor = await account("Editor");
  await board.addMember(editor, "editor");
  const screen = await open(editor, `${board.path}?q=Chore`);
  const { page } = screen;
  const events = page.locator(".activity-events > li");
  const fresh = page.getByRole("region", { name: "Since you last looked" }).getByRole("listitem");
  const marked = () => page.waitForResponse(/activity\/seen/);

  await Promise.all([marked(), screen.button("Activity").click()]);
  await expect(events).toHaveCount(50);
  await expect(fresh).toHaveCount(0);
  await screen.button("Show earlier activity").click();
  await expect(events.last()).toContainText("Owner created it in To do");
  await Promise.all([marked(), board.move("Ship it", "Doing")]);
  await expect(events.first()).toContainText("Owner moved it from To do to Doing");
  await expect(events).toHaveCount(57);
  await page.goBack();
  await expect(screen.dialog("Activity")).toBeHidden();

  await comment(editor, board.cardId("Chore 0"), "My own change is no news to me");
  await board.edit("Ship it", { estimate: 3, due_date: "2030-03-12" });
  await screen.button("Activity").click();
  await expect(fresh).toHaveText([/\w+-1 Ship it.*Owner set the due date to Mar 12, 2030, set the estimate to 3/]);
  await expectNoViolations(screen);

  await screen.choose(/^Type:/, "Moves");
  await expect(events).toHaveText([/moved it from To do to Doing/]);
  await screen.button(`${board.key}-1 Ship it`).click();
  await expect(page.getByText(/by Owner/)).toBeVisible();
  await page.goBack();
  await screen.choose(/^Person:/, "Editor");
  await expect(page.getByText("Nothing matches")).toBeVisible();

  await test.step("after a reload the card is over the panel, however late that loads", async () => {
    await page.goForward();
    const release = await screen.hold(/ActivityPanel.*\.js/);
    await page.reload();
    await expect(page.locator(".connection")).toHaveText("Live");
    release();
    await expect(page.locator(".dialog-header")).toContainText(["Activity", `${board.key}-1`]);
    await page.getByRole("tab", { name: "History" }).click();
  });

  const small = await open(owner, board.path, phone);
  await expect(small.button(/^Also here/)).toBeVisible();
  const name = small.page.getByRole("heading", { level: 1 });
  expect(await name.evaluate((h1) => h1.scrollWidth - h1.clientWidth), "the header cuts the board's name").toBe(0);
  await expect(small.page.getByRole("link", { name: "Canvases" })).toBeInViewport({ ratio: 1 });
  await small.button("Activity").click();
  await expect(small.page.locator(".activity-events > li").first()).toBeInViewport({ ratio: 1 });

  await test.step("Back closes whatever covers the page, and Board returns to the cards as they were", async () => {
    const { page } = small;
    const link = (name: string) => page.getByRole("link", { name, exact: true });
    async function backCloses(name: string) {
      await expect(small.dialog(name)).toBeVisible();
      await page.evaluate(() => history.back());
      await expect(small.dialog(name)).toBeHidden();
    }
    await backCloses("Activity");
    await small.button("Menu").click();
    await small.button("Search").click();
    await backCloses("Search");
    await backCloses("Laneway");
    await small.button("Menu").click();
    await link("My cards").click();
    await expect(name).toHaveText("My cards");
    await page.goBack();

    await page.getByPlaceholder("Filter cards").fill("Ship");
    await small.choose("Sort", "Recently changed");
    await expect(page).toHaveURL(/q=Ship/);
    await link("Canvases").click();
    await expect(page.getByText(/^Sketch with sticky notes/)).toBeVisible();
    await small.button("Members").click();
    await backCloses("Members");
    await expect(page).toHaveURL(/canvases$/);
    await link("Board").click();
    await expect(page).toHaveURL(/\?q=Ship&sort=-updated$/);
  });
});

test("what a former member did is new behind a page of one's own changes", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Old"] });
  const editor = await account("Editor");
  await board.addMember(editor, "editor");
  await board.markSeen();
  const body = { title: "Theirs" };
  await unwrap(editor.api.POST("/api/v1/columns/{id}/cards", { ...byId(board.columnId("To do")), body }));
  for (const title of numbered(51, "Mine")) await board.addCard("To do", title);
  await board.removeMember(editor);

  const screen = await open(owner, `${board.path}?panel=activity`);
  const list = (name: string) => screen.page.getByRole("region", { name }).getByRole("listitem");
  await expect(list("Since you last looked")).toHaveText([/Theirs.*Editor created it/]);
  await expect(list("Already seen")).toHaveCount(50);

  await screen.choose(/^Person:/, "Editor");
  await expect(list("Already seen")).toHaveCount(0);
  await screen.choose(/^Type:/, "Moves");
  await expect(screen.page.getByText("Nothing matches")).toBeVisible();
  await expect(screen.button("Person: Editor")).toBeVisible();
  await screen.choose(/^Type:/, "Everything");
  await screen.button(`${board.key}-2 Theirs`).click();
  await expect(screen.page.getByText(/by Editor/)).toBeVisible();
});

test("each event is listed once, though another tab looks while the panel loads", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const editor = await account("Editor");
  await board.addMember(editor, "editor");
  await board.markSeen();
  await comment(editor, board.cardId("Alpha"), "News");
  const screen = await open(owner, board.path);

  const release = await screen.hold(/only=seen/);
  await Promise.all([screen.page.waitForResponse(/only=unseen/), screen.button("Activity").click()]);
  await board.markSeen();
  release();
  await expect(screen.page.locator(".activity-events > li")).toHaveText([/News/, /created it/]);
});
