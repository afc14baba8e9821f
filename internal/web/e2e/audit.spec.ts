import { randomUUID } from "node:crypto";
import { expect, phone, test } from "./harness";
import { expectNoViolationsInBothThemes } from "./harness/axe";

test("an admin reads, narrows and follows the audit log", async ({ admin, account, owner, open }) => {
  // Other tests write to the same log, so this board's name is searched for.
  const word = randomUUID();
  const name = `<b>${word}</b>`;
  const board = await owner.createBoard({ "To do": [] }, name);
  const screen = await open(admin, "/admin");
  const { page } = screen;
  const entries = page.getByRole("list", { name: "Changes, newest first" }).getByRole("listitem");

  await page.getByRole("link", { name: "Audit log" }).click();
  await screen.field("Find").fill(word);
  await expect(entries).toContainText([`Owner joined “${name}” as owner.`, `Owner created the board “${name}”.`]);
  await expect(entries).toHaveCount(2);

  const colleague = await account("Colleague");
  for (let i = 0; i < 50; i++) await board.addMember(colleague, i % 2 ? "editor" : "viewer");
  await expect(entries.first()).toContainText("changed the role of Colleague", { timeout: 15_000 });
  await expect(entries).toHaveCount(50, { timeout: 15_000 });
  await page.reload();
  await expect(screen.field("Find")).toHaveValue(word);
  await screen.button("Show earlier changes").click();
  await expect(entries).toHaveCount(52);
  await expectNoViolationsInBothThemes(screen);

  await page.setViewportSize(phone.viewport);
  await screen.field("Up to").fill("2020-01-01");
  await expect(page.getByText("No changes found")).toBeVisible();
  await screen.field("Up to").fill(new Date().toLocaleDateString("sv"));
  await expect(entries.first()).toBeVisible();
  await screen.button("Show: All changes").click();
  await page.getByRole("menuitemradio", { name: "API tokens" }).click();
  await expect(page.getByText("No changes found")).toBeVisible();

  const outsider = await open(owner, "/admin/audit");
  await expect(outsider.page.getByText("This page is for admins")).toBeVisible();
});
