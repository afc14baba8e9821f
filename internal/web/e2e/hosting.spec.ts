import { expect, test } from "./harness";
import { expectReadableInBothThemes } from "./harness/axe";

test("under a sub-path, sign-in, deep links, assets, the socket and the docs work", async ({
  owner,
  open,
  startServer,
}) => {
  const board = await owner.createBoard({ "To do": [], Done: [] });
  await board.addCard("To do", "Alpha", "**Bold**");
  const server = await startServer({ basePath: "/todo" });
  const strays: string[] = [];
  const screen = await open(null, `${board.path}?card=${board.cardId("Alpha")}`, {
    server,
    prepare: async ({ page }) =>
      page.on("response", (reply) => {
        if (reply.status() === 404 || !reply.url().startsWith(server.url)) strays.push(reply.url());
      }),
  });

  await screen.signIn(owner.user.email);
  await expect(screen.page.locator(".markdown strong")).toHaveText("Bold");
  await screen.button("Close").click();
  await expect(screen.page).toHaveURL(server.url + board.path);

  await screen.page.reload();
  await expect(screen.connection()).toHaveText("Live");
  await board.move("Alpha", "Done");
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);

  // Swagger UI takes seconds of processor time to read the document, which a busy machine multiplies.
  test.slow();
  screen.page.setDefaultTimeout(60_000);
  await screen.page.goto(`${server.url}/docs`);
  await screen.page.locator(".btn.authorize").waitFor();
  await expectReadableInBothThemes(screen);
  await screen.page.emulateMedia({ colorScheme: "dark" });
  await expect(screen.page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(screen.page.locator(".opblock-tag").first()).toHaveText("Accounts");
  await screen.page.locator(".btn.authorize").click();
  await expect(screen.page.locator(".auth-container input").first()).toBeFocused();
  await screen.page.locator(".close-modal").click();
  await screen.page.locator('.opblock-tag[data-tag="Accounts"]').click();
  await screen.page
    .getByRole("button", { name: /^get \/api\/v1\/instance/i })
    .first()
    .click();
  await screen.button("Try it out").click();
  await screen.button("Execute").click();
  await expect(screen.page.locator(".live-responses-table")).toContainText("needs_setup");
  expect(strays).toEqual([]);
});

test("a board opens on at most 250 kB of compressed script", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, board.path, { cold: true });
  expect(await screen.scriptBytes()).toBeLessThan(250_000);
});

test("a board with an open card comes in a dozen files", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "**Bold**");
  const { page } = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await expect(page.locator(".markdown strong")).toHaveText("Bold");
  const files = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const code = files.filter((name) => /\.(js|css)$/.test(name));
  expect(code.length, code.join("\n")).toBeLessThanOrEqual(12);
});
