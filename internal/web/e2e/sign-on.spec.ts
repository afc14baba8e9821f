import { randomUUID } from "node:crypto";
import { unwrap } from "@/api/problem";
import { test as base, expect, phone } from "./harness";
import { byId, password } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import { Provider } from "./harness/provider";
import type { Screen } from "./harness/screen";

const test = base.extend<{ provider: Provider }>({
  async provider({ admin: _ }, use) {
    const provider = new Provider();
    await provider.start();
    await use(provider);
    provider.stop();
  },
});

const verified = (email = `${randomUUID()}@acme.example`) => ({
  sub: randomUUID(),
  name: "Employee",
  email,
  email_verified: true,
});
const follow = (screen: Screen, name: string) => screen.page.getByRole("link", { name, exact: true }).click();

async function signOn(screen: Screen, answer = "Allow") {
  await screen.button("Continue with Acme").click();
  await follow(screen, answer);
}

test("an account is connected by its password, and the deep link holds, in either theme", async ({
  owner,
  provider,
  startServer,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const server = await startServer({
    basePath: "/todo",
    flags: [...provider.flags, "--oidc-domains", "example.com"],
  });
  const deepLink = `${board.path}?q=alpha`;
  provider.person = verified(owner.user.email);
  const screen = await open(null, deepLink, { server, ...phone });
  await expect(screen.button("Continue with Acme")).toBeVisible();
  await expectNoViolationsInBothThemes(screen);

  await signOn(screen);
  await expect(screen.page.getByRole("alert")).toHaveText("There is already an account with this email address.");
  await expectNoViolationsInBothThemes(screen);
  await screen.field("Email").fill(owner.user.email);
  await screen.page.getByLabel("Password").fill(password);
  await screen.button("Connect and sign in").click();
  await follow(screen, "Allow");
  await expect(screen.titles("To do")).toHaveText(["Alpha"]);
  await expect(screen.page).toHaveURL(server.url + deepLink);

  const nextDay = await open(null, board.path, { server });
  await signOn(nextDay);
  await expect(nextDay.titles("To do")).toHaveText(["Alpha"]);
});

test("an invitation outlasts connecting an account", async ({ admin, owner, provider, startServer, open }) => {
  const board = await admin.createBoard({ "To do": [] }, "Invited");
  const { token } = await unwrap(admin.api.POST("/api/v1/invitations", { body: { board_id: board.id } }));
  provider.person = verified(owner.user.email);
  const screen = await open(null, `/join#invitation=${token}`, {
    server: await startServer({ flags: provider.flags }),
  });
  await signOn(screen);
  await expect(screen.button("Connect and sign in")).toBeVisible();
  await screen.field("Email").fill(owner.user.email);
  await screen.page.getByLabel("Password").fill(password);
  await screen.button("Connect and sign in").click();
  await follow(screen, "Allow");
  await expect(screen.page.getByRole("heading", { name: "Invited", level: 1 })).toBeVisible();
});

test("with passwords off, a stranger is turned away and an invitation lets them in", async ({
  admin,
  provider,
  startServer,
  open,
}) => {
  const server = await startServer({ flags: [...provider.flags, "--oidc-only"] });
  provider.person = verified();
  const screen = await open(null, "/", { server });
  await expect(screen.button("Continue with Acme")).toBeVisible();
  await expect(screen.page.getByLabel("Password")).toHaveCount(0);
  await signOn(screen);
  await expect(screen.page.getByRole("alert")).toContainText("ask an admin for an invitation");

  const { token } = await unwrap(admin.api.POST("/api/v1/invitations", { body: {} }));
  await screen.page.goto(`${server.url}/join#invitation=${token}`);
  await signOn(screen, "Deny");
  await expect(screen.page.getByRole("alert")).toContainText("You cancelled");
  await follow(screen, "Go back");
  await screen.loseReply("**/auth/sso/finish", () => screen.page.context().clearCookies());
  const lost = screen.page.waitForEvent("requestfailed", (request) => request.url().endsWith("/sso/finish"));
  await signOn(screen);
  await lost;
  await follow(screen, "Allow");
  await expect(screen.page.getByRole("heading", { name: "Start with a board" })).toBeVisible();
  await expect(screen.button("Account: Employee")).toBeVisible();
});

test("someone signed in connects their account, and a reset link replaces that", async ({
  admin,
  owner,
  provider,
  startServer,
  open,
}) => {
  const server = await startServer({ flags: provider.flags });
  provider.person = verified();
  const screen = await open(owner, "/account", { server });
  await screen.button("Connect").click();
  await screen.page.getByLabel("Current password").fill(password);
  await screen.button("Continue").click();
  await follow(screen, "Allow");
  await expect(screen.page.getByText("Connected", { exact: true })).toBeVisible();

  provider.person = verified();
  const { token } = await unwrap(admin.api.POST("/api/v1/accounts/{id}/reset-link", byId(owner.user.id)));
  const afresh = await open(null, `/reset#token=${token}`, { server });
  await signOn(afresh);
  await expect(afresh.button("Account: Owner")).toBeVisible();
  await expect(screen.button("Sign in")).toBeVisible();
});

test("a provider that fails is explained, and passwords still work", async ({ owner, provider, startServer, open }) => {
  // This address is not the issuer that the provider names itself as.
  const server = await startServer({ flags: [...provider.flags, "--oidc-issuer", `${provider.url}/mistyped`] });
  const screen = await open(null, "/", { server });
  await screen.button("Continue with Acme").click();
  await expect(screen.page.getByRole("alert")).toContainText("The sign-on provider cannot be reached.");
  await screen.signIn(owner.user.email);
  await expect(screen.button("New board")).toBeVisible();
});
