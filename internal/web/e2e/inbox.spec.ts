import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations, expectNoViolationsInBothThemes } from "./harness/axe";
import { comment } from "./harness/card";

test("the inbox groups by card, is live on every screen, and works by keyboard", async ({
  owner,
  account,
  open,
  site,
}) => {
  const editor = await account("Editor");
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma", "Delta"], Doing: [] });
  await board.addMember(editor, "editor");
  const [inbox, elsewhere] = [await open(editor, "/inbox"), await open(editor, "/", { server: site.second })];
  const expectUnread = (name: string) => expect(elsewhere.page.getByRole("link", { name, exact: true })).toBeVisible();
  const rows = inbox.page.getByRole("main").getByRole("listitem");
  await expect(inbox.page.getByRole("heading", { name: "Nothing here yet" })).toBeVisible();

  for (const title of ["Alpha", "Beta", "Gamma"]) await board.assign(title, editor);
  const { id } = await comment(owner, board.cardId("Delta"), `Over to you, @${editor.user.handle}`);
  await expect(rows).toContainText(["Owner mentioned you: Over to you", ...Array(3).fill("Owner assigned you")]);
  await unwrap(owner.api.PATCH("/api/v1/comments/{id}", { ...byId(id), body: { body: "**Now** see read\\_me" } }));
  await expect(inbox.page.getByText("Owner mentioned you: Now see read_me")).toBeVisible();
  await board.move("Alpha", "Doing");
  await board.edit("Alpha", { blocked: true, blocked_reason: "Waiting for <b>legal</b>" });
  await expect(rows.first().locator("small")).toHaveText([
    "Owner marked it as blocked: Waiting for <b>legal</b>",
    "Owner moved it to Doing",
    "Owner assigned you",
  ]);
  await expectUnread("Inbox, 4 unread");

  await inbox.button("Mark as read: Alpha").click();
  await expectUnread("Inbox, 3 unread");
  await expect(inbox.button("Mark as unread: Alpha")).toBeFocused();
  await inbox.press("u");
  await expectUnread("Inbox, 4 unread");
  await inbox.press("j", "j", "Enter");
  await expect(inbox.dialog(/-3$/)).toBeVisible();
  await expectUnread("Inbox, 3 unread");
  await inbox.page.goBack();
  await expect(rows).toHaveCount(4);
  await expect(inbox.page.getByRole("link", { name: "Gamma" })).toBeFocused();
  await inbox.press("f");
  await expect(rows).toHaveCount(3);
  await inbox.press("j", "u");
  await expect(rows).toHaveCount(2);
  await expect(inbox.page.getByRole("link", { name: "Delta" })).toBeFocused();
  await inbox.press("Shift+R");
  await expect(inbox.page.getByRole("heading", { name: "You are all caught up" })).toBeVisible();
  await expectUnread("Inbox");
});

test("watching a board and a card, and reacting to a comment", async ({ owner, account, open }) => {
  const commenter = await account("Commenter");
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Doing: [] });
  await board.addMember(commenter, "commenter");
  const screen = await open(commenter, board.path);
  const { page } = screen;
  const expectUnread = (name: string) => expect(page.getByRole("link", { name, exact: true })).toBeVisible();

  await screen.button("Watch the board").click();
  await expect(screen.button("Watch the board")).toHaveAttribute("aria-pressed", "true");
  await screen.press("j", "w");
  await expect(page.getByText(`No longer watching ${board.key}-1`).first()).toBeVisible();
  await board.move("Alpha", "Doing");
  const { id } = await comment(owner, board.cardId("Beta"), "Shipped");
  await expectUnread("Inbox, 1 unread");

  await page.getByText("Beta", { exact: true }).click();
  await expect(screen.button("Watching")).toBeVisible();
  await screen.press("w");
  await expect(page.getByRole("button", { name: "Watch", exact: true })).toBeVisible();

  await page.getByRole("article", { name: "Comment by Owner" }).hover();
  await screen.button("React").click();
  await expectNoViolations(screen);
  await screen.button("Party").click();
  await expect(screen.button("Party, 1: Commenter")).toHaveAttribute("aria-pressed", "true");
  await unwrap(owner.api.PUT("/api/v1/comments/{id}/reactions/{emoji}", { params: { path: { id, emoji: "party" } } }));
  await screen.button("Party, 2: Commenter and Owner").hover();
  await expect(page.getByRole("tooltip")).toHaveText("Commenter and Owner");
  await screen.button("Party, 2: Commenter and Owner").click();
  await expect(screen.button("Party, 1: Owner")).toHaveAttribute("aria-pressed", "false");
  await expectNoViolationsInBothThemes(screen);

  // Opening the card read its item.
  await screen.button("Close").click();
  await expectUnread("Inbox");
});

test("a description and a note complete a mention, mark it, and tell the person", async ({ owner, account, open }) => {
  const viewer = await account("Viewer");
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.addMember(viewer, "viewer");
  const note = await unwrap(
    owner.api.POST("/api/v1/boards/{id}/notes", { ...byId(board.id), body: { title: "Plan" } }),
  );
  const screen = await open(owner, `${board.path}/notes/${note.id}?card=${board.cardId("Alpha")}`);
  const mention = `@${viewer.user.handle}`;
  async function mentionIn(field: string) {
    await screen.field(field).pressSequentially("Ask @vie");
    await expect(screen.page.getByRole("option")).toContainText(["Viewer"]);
    await screen.press("Enter", "ControlOrMeta+Enter");
    await expect(screen.field(field)).toBeHidden();
    await expect(screen.page.locator("mark")).toHaveText(mention);
  }

  await screen.button("Add a description").click();
  await mentionIn("Description");
  await screen.button("Close").click();
  await mentionIn("Note");

  const { page } = await open(viewer, "/inbox");
  const told = `Owner mentioned you: Ask ${mention}`;
  await expect(page.getByRole("main").getByRole("listitem")).toContainText([`Plan${told}`, `Alpha${told}`]);
  await page.getByRole("link", { name: "Plan" }).click();
  await expect(page.locator("mark")).toHaveText(mention);
  await expect(page.getByRole("link", { name: "Inbox, 1 unread" })).toBeVisible();
});

test("my cards gathers every board's, by urgency, and follows changes", async ({ owner, open }) => {
  const first = await owner.createBoard({ "To do": ["Someday", "Not mine"], Doing: [] });
  const second = await owner.createBoard({ "To do": ["Late"] }, "Website");
  await first.assign("Someday", owner);
  const { page } = await open(owner, "/my-cards");
  await expect(page.getByRole("region", { name: "No due date" })).toContainText(/ROA\d*-1 · Roadmap · To do/);

  await second.assign("Late", owner);
  await second.edit("Late", { due_date: "2020-03-12" });
  await first.move("Someday", "Doing");
  await expect(page.getByRole("main").getByRole("link")).toHaveText(["Late", "Someday"]);
  await expect(page.getByRole("region", { name: "Overdue" })).toContainText("Mar 12");
  await expect(page.getByRole("region", { name: "No due date" })).toContainText("Doing");

  const { today } = await unwrap(owner.api.GET("/api/v1/boards/{id}", byId(first.id)));
  await first.edit("Someday", { due_date: today });
  await expect(page.getByRole("region", { name: "Coming up" })).toContainText("Today");
});

test("the counts of all boards stay current, as does the inbox's without a socket", async ({
  owner,
  account,
  open,
}) => {
  const editor = await account("Editor");
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.addMember(editor, "editor");
  const { page } = await open(editor, "/");
  const blocked = await open(editor, "/my-cards", {
    prepare: ({ page }) => page.routeWebSocket(/\/ws$/, (socket) => socket.close()),
  });
  await expect(page.getByRole("main")).toContainText("1 card ·");
  await expect(blocked.page.getByText("No cards are assigned to you")).toBeVisible();

  await board.addCard("To do", "Beta");
  await expect(page.getByRole("main")).toContainText("2 cards ·");
  await board.assign("Beta", editor);
  await expect(blocked.page.getByRole("link", { name: "Inbox, 1 unread" })).toBeVisible();
  await expect(blocked.page.getByRole("link", { name: "Beta" })).toBeVisible();
});

test("a new user gets a sample board in one click", async ({ owner, open }) => {
  const screen = await open(owner, "/");
  await expect(screen.button("Try a sample board")).toHaveAttribute("data-variant", "primary");
  await expectNoViolations(screen);
  await screen.button("Try a sample board").click();
  await expect(screen.page.locator("[data-card-id]").nth(10)).toBeAttached({ timeout: 60_000 });
  expect((await unwrap(owner.api.GET("/api/v1/boards"))).boards).toHaveLength(1);
});

for (const [colorScheme, device] of [
  ["light", {}],
  ["dark", phone],
] as const) {
  test(`the inbox, my cards, the palette and the sheet pass axe in the ${colorScheme} theme`, async ({
    owner,
    account,
    open,
  }) => {
    const editor = await account("Editor");
    const board = await owner.createBoard({ "To do": ["Go over the launch plan with support and sales", "Beta"] });
    await board.addMember(editor, "editor");
    await board.assign("Beta", editor);
    await board.edit("Beta", { due_date: "2020-03-12" });
    const screen = await open(editor, "/inbox", { ...device, colorScheme });
    await expect(screen.button("Mark all as read")).toBeVisible();

    for (const [keys, text] of [
      [[], "Owner assigned you"],
      [["g", "m"], "Overdue"],
      [["ControlOrMeta+k", "g", "o"], "launch plan"],
      [["Escape", "?"], "Getting around"],
    ] as const) {
      await screen.press(...keys);
      await expect(screen.page.getByText(text).first()).toBeVisible();
      await expectNoViolations(screen);
    }
  });
}
