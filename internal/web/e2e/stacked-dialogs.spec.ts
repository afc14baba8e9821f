import { expect, phone, test } from "./harness";
import { attachImage, drawImage } from "./harness/files";
import type { Screen } from "./harness/screen";

/** A dialog that is drawn on top can still be inert, which only a click shows. */
async function closeInTurn(screen: Screen, ...names: (string | RegExp)[]) {
  for (const name of names) await screen.dialog(name).getByRole("button", { name: "Close" }).click();
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);
}

for (const [device, options] of Object.entries({ laptop: {}, phone })) {
  test(`on a ${device}, a card over a panel can be used after a reload`, async ({ owner, open }) => {
    const board = await owner.createBoard({ "To do": ["Alpha"] });
    const screen = await open(owner, `${board.path}?panel=activity&card=${board.key}-1`, options);
    const { page } = screen;
    await expect(screen.field("Title")).toHaveValue("Alpha");

    const releasePanel = await screen.hold(/ActivityPanel.*\.js/);
    await page.reload();
    await expect(page.locator(".connection")).toHaveText("Live");
    await screen.settle();
    releasePanel();
    await expect(screen.dialog(/-1$/)).toBeFocused();
    await closeInTurn(screen, /-1$/, "Activity");
  });
}

test("an image over its card can be used after going forward to it", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, board.path);
  const { page } = screen;
  await attachImage(owner, board.cardId("Alpha"), await drawImage(screen, 90, 50));
  await screen.card("Alpha").click();
  await screen.button("picture").click();
  await expect(screen.dialog("picture")).toBeVisible();
  await page.evaluate(() => history.go(-2));
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await page.evaluate(() => history.go(2));
  await expect(screen.dialog("picture")).toBeFocused();
  await closeInTurn(screen, "picture", /-1$/);
});

test("Escape closes a card and then its panel, after a jump in history or a restore", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.archive("Alpha");
  const screen = await open(owner, board.path);
  const { page } = screen;
  async function openCardFrom(panel: string) {
    await screen.dialog(panel).getByRole("button", { name: /Alpha/ }).first().click();
    await expect(page.getByRole("tab", { name: "History" })).toBeVisible();
  }
  async function escapeTo(panel: string) {
    await screen.press("Escape");
    await expect(page.locator(".dialog-header > h2")).toHaveText([panel]);
    await expect(screen.dialog(panel)).toBeFocused();
    await screen.press("Escape");
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }

  await page.goto(`${page.url()}?panel=archive`);
  await openCardFrom("Archive");
  await screen.dialog(/-1$/).getByRole("button", { name: "Restore" }).click();
  await expect(screen.dialog("Archive").getByText("Alpha")).toHaveCount(0);
  await escapeTo("Archive");

  await screen.button("Activity").click();
  await openCardFrom("Activity");
  await page.evaluate(() => history.go(-2));
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.evaluate(() => history.go(2));
  await expect(screen.dialog(/-1$/)).toBeFocused();
  await escapeTo("Activity");
});

test("an image does not stay in the address of another card", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, `${board.path}?card=${board.key}-1&file=999999`);
  const { page } = screen;
  await expect(screen.field("Title")).toHaveValue("Alpha");
  await screen.press("ControlOrMeta+k");
  await page.keyboard.type("Beta");
  await page.getByRole("option", { name: /Beta/ }).click();
  await expect(page).toHaveURL(new RegExp(`\\?card=${board.key}-2$`));

  await page.goBack();
  await closeInTurn(screen, /-1$/);
  await expect(page).toHaveURL(new RegExp(`${board.path}$`));
});

test("a question, the shortcuts and the palette end with their session", async ({ owner, open, site }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.archive("Alpha");
  const screen = await open(owner, `${board.path}?card=${board.key}-1`);
  const { page } = screen;
  await screen.button(/^Delete/).click();
  await expect(screen.dialog("Delete this card?")).toBeVisible();
  await screen.press("?");
  await expect(screen.dialog("Keyboard shortcuts")).toBeVisible();
  await screen.press("ControlOrMeta+k");
  await expect(page.locator(".dialog")).toHaveCount(4);

  await site.sql(`DELETE FROM credentials WHERE user_id = ${owner.user.id}`);
  await expect(screen.field("Email")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await screen.signIn(owner.user.email);
  await expect(page.getByRole("tab", { name: "History" })).toBeVisible();
  await closeInTurn(screen, /-1$/);
});
