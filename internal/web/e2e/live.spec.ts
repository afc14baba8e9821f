import { expect, test } from "./harness";
import { Screen } from "./harness/screen";
import { tag } from "./harness/tags";

test("a remote move costs an unfiltered screen no request, and a filtered one a single one", async ({
  owner,
  open,
  site,
}) => {
  const board = await owner.createBoard({ "To do": ["Red apple", "Green apple", "Plum"], Done: [] });
  // The reader's own card is the dearest case, since it is in their lists across boards too.
  await tag(owner, board, ["Red apple"], { add_assignee_ids: [owner.user.id] });
  const plain = await open(owner, board.path, { server: site.second });
  const filtered = await open(owner, `${board.path}?q=apple`);
  await expect(filtered.count("To do")).toHaveText("2");
  const [plainRequests, filteredRequests] = [plain.recordRequests(), filtered.recordRequests()];

  await board.move("Red apple", "Done");
  for (const screen of [plain, filtered]) await expect(screen.titles("Done")).toHaveText(["Red apple"]);
  expect(plainRequests).toEqual([]);
  expect(filteredRequests).toEqual([`GET /boards/${board.id}/cards`]);

  await board.edit("Green apple", { title: "Pear" });
  await board.edit("Plum", { title: "Crab apple" });
  await expect(filtered.titles("To do")).toHaveText(["Crab apple"]);
  await expect(filtered.count("To do")).toHaveText("1");
});

test("a stopped server shows as offline; once back, the board catches up and the card is saved once", async ({
  owner,
  open,
  startServer,
}) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const server = await startServer();
  const screen = await open(owner, board.path, { server });

  await server.stop();
  await expect(screen.connection()).toHaveText("Offline");
  await screen.column("To do").getByRole("button", { name: "Add card" }).click();
  await screen.page.keyboard.type("Written offline\n");
  await expect(screen.toasts()).toContainText("Not confirmed yet");
  await expect(screen.column("To do").getByRole("status")).toContainText("Written offline");
  await board.move("Alpha", "Done");

  await server.start();
  await expect(screen.connection()).toHaveText("Live");
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);
  await expect(screen.titles("To do")).toHaveText(["Written offline"]);
  await expect(screen.toasts()).toBeEmpty();
  expect(await board.titles("To do")).toEqual(["Written offline"]);
});

test("a lost network shows at once, and its return catches the board up", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const screen = await open(owner, board.path);

  await screen.page.context().setOffline(true);
  await expect(screen.connection()).toHaveText("Offline");
  await board.move("Alpha", "Done");
  await screen.page.context().setOffline(false);
  await expect(screen.connection()).toHaveText("Live");
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);
});

test("a card whose reply was lost is not created twice", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const screen = await open(owner, board.path);
  await screen.loseReply("**/columns/*/cards");

  await screen.button("Add card").click();
  await screen.page.keyboard.type("Once\nNext\n");
  await expect(screen.titles("To do")).toHaveText(["Once", "Next"]);
  await expect(screen.count("To do")).toHaveText("2");
});

test("a browser that was away until its token expired catches up", async ({ owner, open, startServer }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const server = await startServer({ flags: ["--access-token-ttl", "3s"] });
  const screen = await open(owner, board.path, { server });

  // The server closes the socket when the token runs out, which is the sign to wait for.
  await screen.route("**/api/v1/**", (route) => route.abort());
  await expect(screen.connection()).toHaveText("Offline");
  await board.move("Alpha", "Done");
  await screen.page.unrouteAll();
  await expect(screen.connection()).toHaveText("Live");
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);
});

test("with the socket blocked the board works, follows others and names the problem", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  const screen = await open(owner, board.path, {
    prepare: ({ page }) => page.routeWebSocket("**/ws", (socket) => socket.close()),
  });
  await expect(screen.page.getByRole("alert")).toContainText("WebSockets");

  await screen.dragTo("Alpha", "Done");
  await expect.poll(() => board.titles("Done")).toEqual(["Alpha"]);
  await board.move("Beta", "Done");
  await expect(screen.titles("Done")).toHaveText(["Alpha", "Beta"]);
});

test("code that cannot be fetched leaves the board working, and text can still be written", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [], Done: [] });
  await board.addCard("To do", "Alpha", "First");
  const screen = await open(owner, board.path, { cold: true });

  await screen.route("**/assets/**", (route) => route.abort());
  await screen.card("Alpha").click();
  await expect(screen.dialog("Not available")).toBeVisible();
  await screen.button("Close").click();
  await board.move("Alpha", "Done");
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);

  await screen.page.unrouteAll();
  await screen.route(/RichTextField|RenderedMarkdown/, (route) => route.abort());
  await screen.card("Alpha").click();
  await screen.button("Try again").click();
  await screen.button("Edit description").click();
  await screen.field("Description").fill("Second");
  await screen.press("Control+Enter");
  await expect(screen.page.locator(".markdown")).toHaveText("Second");
  expect((await board.card("Alpha")).description).toBe("Second");
});

test("a card that was opened while offline loads when the connection is back", async ({ owner, open, startServer }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const server = await startServer();
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`, { server });
  await screen.button("Close").click();

  await server.stop();
  await screen.card("Beta").click();
  await expect(screen.button("Try again")).toBeVisible();
  await server.start();
  await expect(screen.field("Title")).toHaveValue("Beta", { timeout: 45_000 });
});

test("going to another page while offline stays in the app", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();

  await screen.page.context().setOffline(true);
  await screen.page.getByRole("link", { name: "Notes" }).click();
  await expect(screen.page.getByText("The connection was down")).toBeVisible();
  await screen.page.getByRole("link", { name: "Board", exact: true }).click();
  await expect(screen.card("Alpha")).toBeVisible();
});

test("a board that was left catches up on return, and takes nothing from the other", async ({ owner, open }) => {
  const roadmap = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const support = await owner.createBoard({ "To do": ["Ticket"], Done: [] }, "Support");
  const screen = await open(owner, roadmap.path);

  await screen.page.getByRole("link", { name: "Support" }).click();
  await expect(screen.titles("To do")).toHaveText(["Ticket"]);
  await roadmap.move("Alpha", "Done");
  await support.move("Ticket", "Done");
  await expect(screen.titles("Done")).toHaveText(["Ticket"]);
  await screen.page.goBack();
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);
});

test("two boards in two tabs each apply only their own changes", async ({ owner, open, site }) => {
  const roadmap = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const support = await owner.createBoard({ "To do": ["Ticket"], Done: [] }, "Support");
  const first = await open(owner, roadmap.path);
  const second = new Screen(await first.page.context().newPage());
  await second.page.goto(site.first.url + support.path);
  await expect(second.connection()).toHaveText("Live");

  await roadmap.move("Alpha", "Done");
  await support.addCard("To do", "Second ticket");
  await roadmap.addCard("Done", "Beta");
  await expect(first.titles("Done")).toHaveText(["Alpha", "Beta"]);
  await expect(second.titles("To do")).toHaveText(["Ticket", "Second ticket"]);
  await expect(first.titles("To do")).toHaveText([]);
  await expect(second.titles("Done")).toHaveText([]);
});
