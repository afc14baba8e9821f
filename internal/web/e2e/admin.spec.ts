import { randomUUID } from "node:crypto";
import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { type Account, byId, password } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import type { Screen } from "./harness/screen";

const newPassword = "a newer password";
const people = ({ page }: Screen) => page.getByRole("region", { name: "People" }).getByRole("listitem");

/** Other tests' users are on the list too, so each person is found by their address. */
async function find(screen: Screen, { user }: Account) {
  await screen.field("Find people").fill(user.email);
  await expect(people(screen)).toHaveText([new RegExp(user.email)]);
}

async function manage(screen: Screen, person: Account, action: string) {
  await find(screen, person);
  await screen.choose(`Manage ${person.user.name}`, action);
}

test("an admin deactivates someone, hands their board over and reactivates them", async ({
  admin,
  account,
  owner,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] }, "Left behind");
  const heir = await account("Heir");
  const [leaver, heirs, screen] = [await open(owner, board.path), await open(heir, "/"), await open(admin, "/admin")];

  await manage(screen, owner, "Deactivate");
  await expect(screen.dialog("Deactivate Owner?")).toContainText("only owner of 1 board");
  await screen.button("Deactivate").click();
  await expect(leaver.button("Sign in")).toBeVisible();
  await expect(people(screen)).toContainText("1 board with no owner");

  await manage(screen, owner, "Hand over boards");
  const handover = screen.dialog("Hand over the boards of Owner");
  await handover.getByLabel("Find people").fill(heir.user.email);
  await expect(handover.getByRole("listitem")).toHaveCount(1);
  await screen.button("Choose Heir").click();
  await screen.button("Hand over").click();
  await expect(heirs.page.getByRole("main").getByRole("link", { name: "Left behind" })).toBeVisible();
  await expect(handover).toBeHidden();

  await manage(screen, owner, "Reactivate");
  await expect(people(screen)).not.toContainText("Deactivated");
  await leaver.signIn(owner.user.email);
  await expect(leaver.titles("To do")).toHaveText(["Alpha"]);
});

test("an open board marks a member who is deactivated", async ({ admin, account, owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const leaver = await account("Leaver");
  await board.addMember(leaver, "editor");
  const screen = await open(owner, board.path);
  await screen.button("Members").click();
  const member = screen.dialog("Members").getByRole("listitem").filter({ hasText: "Leaver" });
  await expect(member).toContainText(`@${leaver.user.handle}`);

  await unwrap(admin.api.PATCH("/api/v1/accounts/{id}", { ...byId(leaver.user.id), body: { active: false } }));
  await expect(member).toContainText("Deactivated");

  await screen.button("Close").click();
  await screen.card("Alpha").click();
  await screen.button("Assign").click();
  await expect(screen.page.getByRole("option", { name: "Leaver" })).toContainText("Deactivated");
});

test("admin rights come and go on an open screen, but the last admin keeps them", async ({ admin, owner, open }) => {
  const [theirs, screen] = [await open(owner, "/admin"), await open(admin, "/admin")];
  await expect(theirs.page.getByText("This page is for admins")).toBeVisible();
  await manage(screen, owner, "Make admin");
  await screen.button("Make admin").click();

  await manage(theirs, owner, "Remove admin rights");
  await theirs.button("Remove rights").click();
  await expect(theirs.page.getByText("This page is for admins")).toBeVisible();
  await expect(people(screen)).not.toContainText("Admin");

  await manage(screen, admin, "Remove admin rights");
  await screen.button("Remove rights").click();
  await expect(screen.page.getByRole("alert")).toContainText("Laneway needs an active admin.");
});

test("a reset link sets a password once", async ({ admin, owner, open, site }) => {
  const screen = await open(admin, "/admin");
  await manage(screen, owner, "Reset sign-in");
  await screen.button("Create link").click();
  const path = (await screen.field("Reset link").inputValue()).replace(site.first.url, "");

  const forgetful = await open(null, path);
  await forgetful.page.getByLabel("New password").fill(newPassword);
  await forgetful.button("Set password").click();
  await expect(forgetful.button("Account: Owner")).toBeVisible();

  const again = await open(null, path);
  await expect(again.page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  await again.page.getByRole("link", { name: "Sign in" }).click();
  await again.signIn(owner.user.email, newPassword);
  await expect(again.button("Account: Owner")).toBeVisible();
});

test("an invitation can be withdrawn, and people come a page at a time", async ({ admin, open, site }) => {
  const domain = `@${randomUUID()}.example`;
  await site.sql(`SELECT create_user(n || '${domain}', 'Visitor ' || n, '', false) FROM generate_series(1, 60) n`);
  const board = await admin.createBoard({}, "Second thoughts");
  const screen = await open(admin, "/admin");
  await screen.field("Find people").fill(domain);
  await expect(people(screen).first()).toContainText(domain);
  await expect(people(screen)).toHaveCount(50);
  // The socket's first frame has the list read again, which drops a page that is on its way.
  await expect(async () => {
    if (await screen.button("Show more").isVisible()) await screen.button("Show more").click({ timeout: 2_000 });
    await expect(people(screen)).toHaveCount(60, { timeout: 2_000 });
  }).toPass();

  await unwrap(admin.api.POST("/api/v1/invitations", { body: { board_id: board.id } }));
  const invitation = screen.page.getByRole("listitem").filter({ hasText: "To Second thoughts" });
  await invitation.getByRole("button", { name: "Withdraw" }).click();
  await expect(invitation).toBeHidden();
});

test("people change their own name and password", async ({ owner, open }) => {
  const elsewhere = await open(null, "/");
  await elsewhere.signIn(owner.user.email);
  const screen = await open(owner, "/");
  await screen.choose(/^Account:/, "Your account");
  await screen.button("Change name").click();
  await screen.field("Name").fill("Product Owner");
  await screen.button("Save").click();
  await expect(elsewhere.button("Account: Product Owner")).toBeVisible();

  await screen.button("Change password").click();
  await screen.page.getByLabel("Current password").fill("not the password");
  await screen.page.getByLabel("New password").fill(newPassword);
  await screen.button("Save").click();
  await expect(screen.page.getByRole("alert")).toHaveText("The current password is wrong.");
  await screen.page.getByLabel("Current password").fill(password);
  await screen.button("Save").click();
  await expect(screen.toasts()).toContainText("Your password is changed");

  await elsewhere.signIn(owner.user.email, newPassword);
  await expect(elsewhere.button("Account: Product Owner")).toBeVisible();
  await screen.page.reload();
  await expect(screen.button("Change password")).toBeVisible();
});

test("the account screens fit a phone, with no axe violations in either theme", async ({
  admin,
  owner,
  account,
  open,
  site,
}) => {
  const leaver = await account("A Leaver With A Name Too Long For One Line Of A Phone");
  await leaver.createBoard({});
  await unwrap(admin.api.PATCH("/api/v1/accounts/{id}", { ...byId(leaver.user.id), body: { active: false } }));
  const screen = await open(admin, "/admin", phone);
  async function check(shown: string) {
    await expect(screen.page.getByText(shown).first()).toBeVisible();
    await expectNoViolationsInBothThemes(screen);
    expect(await screen.page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport.width);
  }

  await find(screen, admin);
  await check("Admin (you)");
  await manage(screen, leaver, "Hand over boards");
  await screen.page.getByRole("dialog").getByLabel("Find people").fill(leaver.user.email);
  await expect(screen.page.getByRole("dialog").getByRole("listitem")).toHaveCount(1);
  await check("New owner");
  await screen.page.goto(`${site.first.url}/account`);
  await check("Signing in");
  await screen.button("Change password").click();
  await check("Your API tokens");
  const { url } = await unwrap(admin.api.POST("/api/v1/accounts/{id}/reset-link", byId(owner.user.id)));
  await screen.page.goto(url);
  await check("New password");
});
