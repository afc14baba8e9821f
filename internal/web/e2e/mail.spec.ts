import { unwrap } from "@/api/problem";
import { test as base, expect } from "./harness";
import { Account, byId, password } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import { Site } from "./harness/server";
import { MailServer } from "./harness/smtp";

const test = base.extend<{ office: { site: Site; smtp: MailServer } }>({
  // A site of its own, since every instance on a database must have the same mail server.
  async office({ playwright: _ }, use) {
    const smtp = new MailServer();
    const flags = ["--smtp-url", await smtp.start(), "--mail-from", "boards@example.com", "--mail-delay", "1s"];
    const site = await Site.start(flags);
    await use({ site, smtp });
    await site.stop();
    smtp.stop();
  },
});

test("mail invites someone, leads them to a card, resets their password and stops when asked", async ({
  office: { site, smtp },
  open,
}) => {
  const server = site.first;
  const admin = await Account.register(server.url, "Admin", site.setupLink.split("#invitation=")[1] ?? "");
  const board = await admin.createBoard({ "To do": ["Pick a <b>name</b>"] });
  const inviter = await open(admin, board.path, { server });
  await inviter.button("Members").click();
  await inviter.button("Invite by email address").click();
  await inviter.field("Email addresses").fill("Bo Lind <bo@example.com>, typo.example\nnobody@refused.example");
  await inviter.button("Send invitations").click();
  await expect(inviter.page.getByRole("alert")).toContainText("“typo.example” is not an email address");
  await expectNoViolationsInBothThemes(inviter);
  await inviter.field("Email addresses").fill("Bo Lind <bo@example.com>\nnobody@refused.example");
  await inviter.button("Send invitations").click();
  await inviter.button("Done").click();
  const invitations = inviter.page.getByRole("region", { name: "Open invitations" }).getByRole("listitem");
  await expect(invitations).toHaveText([/nobody@refused.example.*Not delivered.*550/, /bo@example.com.*Mailed/]);

  const bo = await open(null, "/", { server, timezoneId: "Asia/Tokyo" });
  const { page } = bo;
  async function follow(link: string, saying: string) {
    const { html } = await smtp.mailTo("bo@example.com", saying);
    await page.goto("about:blank");
    await page.setContent(html);
    await page.getByRole("link", { name: link }).click();
  }
  await follow("Accept the invitation", "Admin invited you to Roadmap");
  await expect(bo.field("Email")).toHaveValue("bo@example.com");
  await bo.field("Name").fill("Bo");
  await bo.field("Password").fill(password);
  await bo.button("Create account").click();
  await expect(bo.titles("To do")).toHaveText(["Pick a <b>name</b>"]);
  await expect(invitations).toHaveCount(1);

  const comment = { ...byId(board.cardId("Pick a <b>name</b>")), body: { body: "Any ideas, @bo?" } };
  await unwrap(admin.api.POST("/api/v1/cards/{id}/comments", comment));
  await follow("Pick a <b>name</b>", "Any ideas, @bo?");
  await expect(bo.field("Title")).toHaveValue("Pick a <b>name</b>");

  await follow("Unsubscribe", "Any ideas, @bo?");
  await bo.button("Unsubscribe").click();
  await page.getByRole("link", { name: "Turn mail on again" }).click();
  await bo.choose("Mail unread notifications: Never", "Daily digest");
  await expect(page.getByText("In the time zone Asia/Tokyo")).toBeVisible();

  await bo.choose(/^Account:/, "Sign out");
  await page.getByRole("link", { name: "Forgot password?" }).click();
  await expect(bo.button("Send link")).toBeVisible();
  await bo.field("Email").fill("bo@example.com");
  await bo.button("Send link").click();
  await expect(page.getByRole("heading", { name: "Check your mail" })).toBeVisible();
  await follow("Choose a new password", "reset the password");
  await bo.field("New password").fill("another long password");
  await bo.button("Set password").click();
  await expect(bo.button("Account: Bo")).toBeVisible();

  await inviter.page.goto(`${server.url}/admin`);
  await expect(inviter.page.getByText("1 mail not sent")).toBeVisible();
  await inviter.button("Send a test").click();
  await expect(inviter.page.getByRole("dialog").getByRole("listitem").first()).toHaveText(/Test.*Accepted/);
});

test("without mail, an owner who may invite guests gets a link for each address", async ({ admin, owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Say hello"] });
  const address = `guest${board.id}@example.org`;
  const screen = await open(owner, board.path);
  await screen.button("Members").click();
  await screen.field("Add people").fill(address);
  await expect(screen.page.getByText("needs an invitation from an admin")).toBeVisible();

  await unwrap(admin.api.PATCH("/api/v1/settings", { body: { owners_invite_guests: true } }));
  await screen.button("Invite by email address").click();
  await screen.loseReply("**/invitations/batch");
  await screen.button("Create links").click();
  const link = new URL(await screen.field(`Link for ${address}`).inputValue());
  await screen.button("Done").click();
  await expect(screen.page.getByRole("region", { name: "Open invitations" }).getByRole("listitem")).toHaveText([
    /as commenter · Guest/,
  ]);

  const guest = await open(null, "/");
  await expect(guest.page.getByText("forgot your password? Ask an admin")).toBeVisible();
  await guest.page.goto(`${link.origin}/forgot-password`);
  await expect(guest.page.getByText("Ask an admin for a link to choose")).toBeVisible();
  await expect(guest.button("Send link")).toBeHidden();
  await guest.page.goto(link.href);
  await expect(guest.page.getByText("Owner invited you to Roadmap, as a guest.")).toBeVisible();
  await unwrap(admin.api.PATCH("/api/v1/settings", { body: { owners_invite_guests: false } }));
});

test("an admin invites a spreadsheet's rows to a team, and copies all their links", async ({ admin, open }) => {
  const { id } = await unwrap(admin.api.POST("/api/v1/teams", { body: { name: `Newcomers ${Date.now()}` } }));
  const addresses = [`ann${id}@example.org`, `bo${id}@example.org`];
  const screen = await open(admin, `/teams/${id}`, { permissions: ["clipboard-read", "clipboard-write"] });
  await screen.button("Invite by email address").click();
  await screen.field("Email addresses").fill(`Name\tEmail\nAnn Lee\t${addresses[0]}\nBo Berg\t${addresses[1]}\n`);
  await screen.choose(/^Role in the team:/, "Maintainer");
  await screen.button("Create links").dblclick();
  await screen.button("Copy all").click();
  await expect(screen.page.getByText("Copied")).toBeVisible();
  const rows = (await screen.page.evaluate(() => navigator.clipboard.readText()))
    .split("\n")
    .map((row) => row.split("\t"));
  expect(rows.map(([address]) => address)).toEqual(addresses);
  await screen.button("Done").click();
  const invitations = screen.page.getByRole("region", { name: "Open invitations" }).getByRole("listitem");
  await expect(invitations).toHaveText([/^bo.*as maintainer/, /^ann.*as maintainer/]);

  const ann = await open(null, "/");
  await ann.page.goto(rows[0]?.[1] ?? "");
  await ann.field("Name").fill("Ann Lee");
  await ann.field("Password").fill(password);
  await ann.button("Create account").click();
  await expect(invitations).toHaveText([/^bo/]);
  await expect(screen.page.getByRole("listitem").filter({ hasText: "Ann Lee" })).toContainText("Maintainer");
});
