import { expect, test } from "./harness";
import { expectNoViolationsInBothThemes } from "./harness/axe";

test("the main screens have no axe violations in either theme", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const screen = await open(null, "/");
  await expect(screen.button("Sign in")).toBeVisible();
  await expectNoViolationsInBothThemes(screen);

  await screen.signIn(owner.user.email);
  const link = screen.page.getByRole("main").getByRole("link", { name: "Roadmap" });
  await expect(link).toBeVisible();
  await expectNoViolationsInBothThemes(screen);

  await link.click();
  await expect(screen.card("Alpha")).toBeVisible();
  await expectNoViolationsInBothThemes(screen);

  await board.edit("Alpha", { description: "Some text" });
  for (const [opener, content] of [
    [screen.card("Alpha"), "Some text"],
    [screen.button("Members"), "1 member"],
    [screen.button("Archive"), "No archived cards"],
  ] as const) {
    await opener.click();
    await expect(screen.page.getByRole("dialog")).toContainText(content);
    await expectNoViolationsInBothThemes(screen);
    await screen.button("Close").click();
  }
});
