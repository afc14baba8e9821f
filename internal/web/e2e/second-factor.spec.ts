import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId, password } from "./harness/account";
import { codeFor } from "./harness/authenticator";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import { openCard } from "./harness/card";
import type { Screen } from "./harness/screen";

/** Fills in the set-up dialog, and returns the key and the recovery codes. */
async function setUp(screen: Screen) {
  const key = await screen.page.getByRole("status", { name: "Key" }).innerText();
  await screen.field("Code").fill(codeFor(key));
  await screen.page.getByLabel("Current password").fill(password);
  await screen.button("Turn on").click();
  const list = screen.page.getByRole("list", { name: "Recovery codes" }).getByRole("listitem");
  await expect(list).toHaveCount(10);
  const recovery = await list.allTextContents();
  await screen.button("Done").click();
  return { key, recovery };
}

async function enter(screen: Screen, label: string, code = "") {
  await screen.field(label).fill(code);
  await screen.button("Verify").click();
}

test("one-time codes guard a sign-in and a reset through lost replies, and a session is ended from another", async ({
  admin,
  owner,
  open,
}) => {
  const laptop = await open(owner, "/account");
  await laptop.button("Set up").click();
  await expect(laptop.page.getByRole("img", { name: "QR code of the key" })).toBeVisible();
  await expectNoViolationsInBothThemes(laptop);
  await laptop.loseReply("**/me/second-factor");
  const { key, recovery } = await setUp(laptop);

  const mobile = await open(null, "/account", { ...phone, colorScheme: "dark" });
  await mobile.loseReply("**/auth/login");
  await mobile.signIn(owner.user.email);
  await enter(mobile, "Code", "12345");
  await expect(mobile.page.getByRole("alert")).toContainText("That code is wrong.");
  await mobile.button("Use a recovery code").click();
  await mobile.loseReply("**/auth/code");
  await enter(mobile, "Recovery code", ` ${recovery[0]?.toUpperCase()} `);
  await expect(mobile.page.getByText("This session")).toBeVisible();

  const sessions = laptop.page.getByRole("region", { name: "Where you are signed in" }).getByRole("listitem");
  await expect(sessions).toHaveText([/This session · 127\.0\.0\.1/, /Chrome.*Last used/]);
  await expect(laptop.page.getByText("9 left")).toBeVisible();
  await sessions.getByRole("button").click();
  await laptop.button("Sign out").click();
  await expect(mobile.button("Sign in")).toBeVisible();
  await expect(sessions).toHaveCount(1);

  const { url } = await unwrap(admin.api.POST("/api/v1/accounts/{id}/reset-link", byId(owner.user.id)));
  await mobile.page.goto(url);
  await mobile.page.getByLabel("New password").fill("another password");
  await mobile.button("Set password").click();
  await mobile.button("Cancel").click();
  await mobile.button("Set password").click();
  await mobile.button("Use a recovery code").click();
  await mobile.loseReply("**/auth/reset");
  await enter(mobile, "Recovery code", recovery[1]);
  // The password is set, and the sign-in that confirms it takes a code of its own.
  await enter(mobile, "Code", codeFor(key, 1).replace(/.../, "$& "));
  await expect(mobile.page.getByRole("heading", { name: "Start with a board" })).toBeVisible();
});

test("an admin's rule leads to the set-up without losing a draft, and the admin can reset the codes", async ({
  account,
  owner,
  site,
  open,
}) => {
  const boss = await account("Boss");
  await site.sql(`UPDATE users SET is_admin = true WHERE id = ${boss.user.id}`);
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const writer = await openCard(open, owner, board, "Alpha", { ...phone, colorScheme: "dark" });
  await writer.button("Write a comment…").click();
  await writer.field("New comment").fill("Half a thought");

  const admin = await open(boss, "/admin");
  await admin.page.getByText("Require one-time codes").click();
  try {
    await admin.button("Require codes").click();
    await expect(writer.page.getByRole("status", { name: "Key" })).toBeVisible();
    await writer.press("Escape");
    await setUp(writer);
    await expect(writer.field("New comment")).toHaveText("Half a thought");
    await writer.button("Comment").click();
    await expect.poll(async () => (await board.card("Alpha")).comment_count).toBe(1);

    await setUp(admin);
    await admin.field("Find people").fill(owner.user.email);
    await expect(admin.page.getByRole("region", { name: "People" }).getByRole("listitem")).toHaveCount(1);
    await admin.choose("Manage Owner", "Reset one-time codes");
    await admin.button("Reset codes").click();
    await writer.signIn(owner.user.email);
    await expect(writer.dialog("Set up one-time codes")).toBeVisible();
  } finally {
    // The site is shared with other tests.
    await site.sql(`UPDATE instance_settings SET require_second_factor = false;
      UPDATE users SET is_admin = false WHERE id = ${boss.user.id}`);
  }
});
