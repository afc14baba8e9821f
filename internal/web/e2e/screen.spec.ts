import { expect, test } from "./harness";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import { label, numbered } from "./harness/tags";

const laptop = { viewport: { width: 1280, height: 800 } };

test("columns and the sidebar collapse, and five compact columns fit a laptop", async ({ owner, open }) => {
  const board = await owner.createBoard({
    Backlog: ["Alpha", "Beta", "Gamma"],
    Ready: ["Delta"],
    Doing: [],
    Review: [],
    Done: numbered(9),
  });
  await label(owner, board, "Bug", ["Alpha", ...numbered(9)]);
  const screen = await open(owner, `${board.path}?lanes=label`, laptop);
  const { page } = screen;

  // Done is off to the right, so it does not make the lane tall until it is in sight.
  const laneHeight = async () => (await page.getByRole("group", { name: "Bug" }).boundingBox())?.height;
  await expect(screen.card("Alpha")).toBeVisible();
  await expect.poll(laneHeight).toBeLessThan(200);
  await screen.choose("Menu of Ready", "Collapse");
  await screen.choose("Menu of Doing", "Collapse");
  await expect.poll(laneHeight).toBeGreaterThan(400);
  await page.getByRole("region", { name: "Doing" }).getByRole("button", { name: "Expand Doing" }).click();

  await page.goto(page.url().replace("?lanes=label", ""));
  await screen.drag(screen.card("Alpha"), screen.button("Expand Ready, 1 card"));
  await expect(screen.button("Expand Ready, 2 cards")).toBeVisible();
  await screen.card("Beta").focus();
  await screen.press("Alt+ArrowRight");
  await expect.poll(() => board.titles("Ready")).toEqual(["Delta", "Alpha", "Beta"]);
  await expect(screen.focusedCard()).toHaveText("Gamma");
  await expectNoViolationsInBothThemes(screen);
  await screen.press("[");
  await screen.press("ArrowRight", "Enter");
  await expect(screen.focusedCard()).toHaveText("Delta");
  await screen.press("-");
  await expect(screen.card("Delta")).toBeHidden();
  await screen.press("c");
  await expect(screen.column("Backlog").getByRole("textbox")).toBeFocused();
  await screen.press("Escape");
  await screen.button(/^Expand Ready/).click();

  await page.reload();
  await expect(screen.card("Delta")).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
  await screen.button("Show the sidebar").click();
  await expect(screen.button("Hide the sidebar")).toBeFocused();
  await screen.choose(/^Account/, "Compact");
  await expect(page.getByRole("region", { name: "Done" })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("region", { name: "Backlog" })).toBeInViewport({ ratio: 1 });
});

test("Archive all takes the cards that pass the filter, and is undone", async ({ owner, open }) => {
  const titles = ["Keep", ...numbered(60)];
  const board = await owner.createBoard({ Done: titles });
  const screen = await open(owner, `${board.path}?q=card`);
  const watcher = await open(owner, board.path);

  await screen.choose("Menu of Done", "Archive all cards…");
  await expect(screen.dialog(/^Archive the cards/)).toContainText("keeps 1 card");
  await screen.loseReply("**/bulk-archives");
  await screen.button("Archive 60 cards").click();
  await expect(watcher.titles("Done")).toHaveText(["Keep"]);
  await expect(screen.button("Menu of Done")).toBeFocused();
  await expect(screen.page.getByText("60 cards of Done archived")).toBeVisible();
  await screen.button("Undo").click();
  await expect(screen.page.getByText("The cards of Done are restored")).toBeVisible();
  await expect(watcher.page.locator(".column-count")).toHaveText("61");
  await expect(screen.titles("Done").first()).toHaveText("Card 1");
});

test("the app can be installed from a sub-path, and keys wait for code that is still loading", async ({
  owner,
  open,
  startServer,
}) => {
  const server = await startServer({ basePath: "/todo" });
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(null, board.path, { server });
  const browser = await screen.page.context().newCDPSession(screen.page);
  const { url, errors, data } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const manifest: { start_url: string; icons: { src: string }[] } = JSON.parse(data ?? "");
  expect(new URL(manifest.start_url, url).href).toBe(`${server.url}/`);
  for (const { src } of manifest.icons) {
    const icon = await screen.page.request.get(new URL(src, url).href);
    expect(icon.headers()["content-type"]).toBe("image/png");
  }

  await screen.signIn(owner.user.email);
  await expect(screen.card("Alpha")).toBeVisible();
  const release = await screen.hold(/assets\/Palette/);
  await screen.page.reload();
  await expect(screen.card("Alpha")).toBeVisible();
  await screen.page.keyboard.type("/alpha\n");
  release();
  await expect(screen.dialog(/-1$/)).toContainText("Alpha");
});
