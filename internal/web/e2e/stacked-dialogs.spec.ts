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
