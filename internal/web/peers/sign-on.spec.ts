import createClient from "openapi-fetch";
import { unwrap } from "@/api/problem";
import type { paths } from "@/api/schema.gen";
import { test as base, expect } from "../e2e/harness";
import { Account, byId, password } from "../e2e/harness/account";
import { codeFor } from "../e2e/harness/authenticator";
import type { Screen } from "../e2e/harness/screen";
import { Site } from "../e2e/harness/server";
import { CompanyProvider } from "./company-provider";

interface Company {
  site: Site;
  provider: CompanyProvider;
  admin: Account;
  /** Lets that much time pass, and has the check run several times at once, on either instance. */
  checkAfter(interval: string): Promise<void>;
}

const test = base.extend<{ flags: string[]; company: Company }>({
  flags: [[], { option: true }],
  async company({ flags }, use) {
    const provider = await CompanyProvider.create();
    const site = await Site.start([...provider.flags, ...flags]);
    await provider.serve([site.first.url, site.second.url]);
    const admin = await Account.register(site.first.url, "Admin", site.setupLink.split("#invitation=")[1] ?? "");

    async function checkAfter(interval: string) {
      const earlier = (column: string) => `${column} = ${column} - interval '${interval}'`;
      await site.sql(`
        UPDATE identities SET ${earlier("confirmed_at")}, ${earlier("next_check_at")};
        UPDATE credentials SET ${earlier("expires_at")} WHERE issuer IS NOT NULL;
        SELECT enqueue_job('check_sign_ons', '{}') FROM generate_series(1, 4)`);
      const waiting = "SELECT count(*) FROM river.river_job WHERE kind = 'check_sign_ons' AND state <> 'completed'";
      await expect.poll(() => site.sql(waiting)).toBe("0");
    }

    await use({ site, provider, admin, checkAfter });
    await site.stop();
    provider.stop();
  },
});

async function signOn(screen: Screen, name: string) {
  await screen.button("Continue with Acme").click();
  await screen.field("Name").fill(name);
  await screen.button("Allow").click();
}

/** A board with one card, which a team shares that the group of the same name fills. */
async function boardOfGroup(admin: Account, name: string) {
  const board = await admin.createBoard({ "To do": ["Alpha"] }, name);
  const team = await unwrap(admin.api.POST("/api/v1/teams", { body: { name } }));
  await unwrap(admin.api.PATCH("/api/v1/teams/{id}", { ...byId(team.id), body: { provider_group: name } }));
  const params = { path: { id: board.id, team_id: team.id } };
  await unwrap(admin.api.PUT("/api/v1/boards/{id}/teams/{team_id}", { params, body: { role: "editor" } }));
  return { cardPath: `${board.path}?card=${board.cardId("Alpha")}` };
}

async function startComment(screen: Screen) {
  await screen.button("Write a comment…").click();
  await screen.field("New comment").fill("Half a thought");
}

/** Makes an API token in the screen's session, and returns a way to list its boards. */
async function scriptOf(screen: Screen, baseUrl: string) {
  const { access_token } = await (await screen.page.request.post(`${baseUrl}/api/v1/auth/refresh`)).json();
  const as = (token: string) => createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const { token } = await unwrap(as(access_token).POST("/api/v1/tokens", { body: { name: "Script", scope: "read" } }));
  return async () => {
    const { data, error } = await as(token).GET("/api/v1/boards");
    return data?.boards.map(({ name }) => name).sort() ?? error?.code;
  };
}

test.describe("with refresh tokens", () => {
  test.use({ flags: ["--oidc-consent"] });

  test("groups follow the provider, an outage ends nothing, and leaving ends access", async ({ company, open }) => {
    const { site, provider, admin, checkAfter } = company;
    const design = await boardOfGroup(admin, "design");
    await boardOfGroup(admin, "sales");
    provider.staff.set("designer", ["design"]);

    const screen = await open(null, design.cardPath, { server: site.first });
    await signOn(screen, "designer");
    await startComment(screen);
    const scriptSees = await scriptOf(screen, site.first.url);
    expect(await scriptSees()).toEqual(["design"]);

    provider.staff.set("designer", ["design", "sales"]);
    await checkAfter("1 day");
    expect(await scriptSees()).toEqual(["design", "sales"]);

    provider.stop();
    await checkAfter("1 day");
    await provider.start();
    provider.staff.set("designer", ["design"]);
    await checkAfter("1 day");
    expect(await scriptSees()).toEqual(["design"]);
    expect(provider.refreshes).toEqual(["granted", "granted"]);
    await expect(screen.field("New comment")).toHaveText("Half a thought");

    provider.staff.delete("designer");
    await checkAfter("1 hour");
    await expect(screen.button("Continue with Acme")).toBeVisible();
    expect(await scriptSees()).toBe("token_paused");
    expect(provider.refreshes.at(-1)).toBe("invalid_grant");
  });
});

test.describe("without refresh tokens", () => {
  test.use({ flags: ["--access-token-ttl=3s"] });

  test("a day later the person signs on again, and finds their draft", async ({ company, open }) => {
    const { site, provider, admin, checkAfter } = company;
    const design = await boardOfGroup(admin, "design");
    provider.staff.set("designer", ["design"]);
    const screen = await open(null, design.cardPath, { server: site.second });
    await signOn(screen, "designer");
    await startComment(screen);

    await checkAfter("23 hours 30 minutes");
    await Promise.all([screen.page.waitForResponse("**/auth/sso/finish"), screen.button("Sign on").click()]);
    await expect(screen.field("New comment")).toHaveText("Half a thought");
    await expect(screen.button("Sign on")).toBeHidden();
    expect(await site.sql("SELECT count(*) FROM credentials WHERE issuer IS NOT NULL"), "sessions").toBe("1");

    await checkAfter("24 hours");
    await screen.loseReply("**/auth/sso/finish", () => screen.page.context().clearCookies({ name: /^laneway/ }));
    await screen.button("Continue with Acme").click();
    await expect(screen.field("New comment")).toHaveText("Half a thought");
    expect(provider.refreshes).toEqual([]);
  });
});

test("an account with one-time codes shows one to connect, and at each sign-on", async ({ company, open }) => {
  const { site, provider, admin } = company;
  provider.staff.set("admin", []);
  const { key } = await unwrap(admin.api.POST("/api/v1/me/second-factor/key"));
  const body = { key, code: codeFor(key), password };
  const { recovery_codes } = await unwrap(admin.api.PUT("/api/v1/me/second-factor", { body }));

  const screen = await open(admin, "/account", { server: site.first });
  screen.page.on("dialog", () => expect.soft("a question on leaving the page").toBeUndefined());
  await screen.button("Connect").click();
  await screen.page.getByLabel("Current password").fill(password);
  await screen.button("Continue").click();
  await screen.field("Code").fill(codeFor(key, 1));
  await screen.button("Verify").click();
  await screen.field("Name").fill("admin");
  await screen.button("Allow").click();
  await expect(screen.page.getByText("Connected", { exact: true })).toBeVisible();

  await screen.choose("Account: Admin", "Sign out");
  await screen.button("Continue with Acme").click();
  await expect(screen.field("Code")).toBeVisible();
  await screen.page.reload();
  await screen.field("Code").fill(recovery_codes[0] ?? "");
  await screen.button("Verify").click();
  await expect(screen.page.getByText("9 left")).toBeVisible();
});
