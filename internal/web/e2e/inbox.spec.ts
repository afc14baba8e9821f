import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

test("mentions and assignments arrive live, and are read on every screen", async ({ owner, account, open, site }) => {
  const editor = await account("Editor");
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma", "Delta"] });
  await board.addMember(editor, "editor");
  const [inbox, elsewhere] = [await open(editor, "/inbox"), await open(editor, "/", { server: site.second })];
  const expectUnread = (name: string) => expect(elsewhere.page.getByRole("link", { name, exact: true })).toBeVisible();
  await expect(inbox.page.getByRole("heading", { name: "Nothing here yet" })).toBeVisible();

  for (const title of ["Alpha", "Beta", "Gamma"]) await board.assign(title, editor);
  const comment = { ...byId(board.cardId("Delta")), body: { body: `Over to you, @${editor.user.handle}` } };
  const { id } = await unwrap(owner.api.POST("/api/v1/cards/{id}/comments", comment));
  await expect(inbox.page.getByRole("main").getByRole("listitem")).toContainText([
    "Owner mentioned you: Over to you",
    ...Array(3).fill("Owner assigned you"),
  ]);
  await expectUnread("Inbox, 4 unread");
  await unwrap(owner.api.PATCH("/api/v1/comments/{id}", { ...byId(id), body: { body: "**Now** see read\\_me" } }));
  await expect(inbox.page.getByText("Owner mentioned you: Now see read_me")).toBeVisible();

  await inbox.button("Mark as read: Delta").click();
  await expectUnread("Inbox, 3 unread");
  await inbox.press("j", "Enter");
  await expect(inbox.dialog(/#3/)).toBeVisible();
  await expectUnread("Inbox, 2 unread");
  await inbox.page.goBack();
  await inbox.button("Mark all as read").click();
  await expectUnread("Inbox");
});

test("my cards gathers every board's, by urgency, and follows changes", async ({ owner, open }) => {
  const first = await owner.createBoard({ "To do": ["Someday", "Not mine"], Doing: [] });
  const second = await owner.createBoard({ "To do": ["Late"] }, "Website");
  await first.assign("Someday", owner);
  const { page } = await open(owner, "/my-cards");
  await expect(page.getByRole("region", { name: "No due date" })).toContainText("Roadmap #1 · To do");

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
