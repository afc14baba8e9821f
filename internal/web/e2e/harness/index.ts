import { type BrowserContext, type BrowserContextOptions, test as base, expect } from "@playwright/test";
import { unwrap } from "@/api/problem";
import { Account } from "./account";
import { Screen } from "./screen";
import { Server, type ServerOptions, Site } from "./server";

export { expect };

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

interface OpenOptions extends BrowserContextOptions {
  server?: Server;
  /** Runs before the first request, to set up routes. */
  prepare?(screen: Screen): Promise<unknown>;
}

interface TestFixtures {
  /** Registers a new user. */
  account(name: string): Promise<Account>;
  owner: Account;
  /** A browser of its own, signed in as `who`. On a board's path, it waits until the board is live and read. */
  open(who: Account | null, path: string, options?: OpenOptions): Promise<Screen>;
  /** One more instance on the shared database, for a test that stops it or needs other flags. */
  startServer(options?: ServerOptions): Promise<Server>;
  /** A site of the test's own, with no account yet. */
  freshSite: Site;
}

async function provideSite(use: (site: Site) => Promise<void>) {
  const site = await Site.start();
  await use(site);
  await site.stop();
}

export const test = base.extend<TestFixtures, { site: Site; admin: Account }>({
  // Playwright reads a fixture's needs from its first parameter, which must name something or be an empty pattern.
  site: [({ playwright: _ }, use) => provideSite(use), { scope: "worker", timeout: 120_000 }],
  freshSite: ({ playwright: _ }, use) => provideSite(use),

  admin: [
    async ({ site }, use) => {
      const invitation = site.setupLink.split("#invitation=")[1] ?? "";
      await use(await Account.register(site.first.url, "Admin", invitation));
    },
    { scope: "worker" },
  ],

  account: ({ site, admin }, use) =>
    use(async (name) => {
      const { token } = await unwrap(admin.api.POST("/api/v1/invitations", { body: {} }));
      return Account.register(site.first.url, name, token);
    }),

  owner: async ({ account }, use) => use(await account("Owner")),

  async startServer({ site }, use) {
    const servers: Server[] = [];
    await use(async ({ basePath, flags = [] } = {}) => {
      const server = await Server.start({ basePath, flags: ["--database-url", site.databaseUrl, ...flags] });
      servers.push(server);
      return server;
    });
    for (const server of servers) await server.stop();
  },

  async open({ browser, site }, use) {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];

    await use(async (who, path, { server = site.first, prepare, ...options } = {}) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      watchForFaults(context, faults);
      if (who) await context.addCookies([{ ...who.cookie, url: `${server.url}/api/v1/auth/`, httpOnly: true }]);

      const screen = new Screen(await context.newPage());
      await prepare?.(screen);
      await screen.page.goto(server.url + path);
      if (who && !prepare && path.startsWith("/boards/")) {
        await expect(screen.page.locator(".connection")).toHaveText("Live");
        await screen.settle();
      }
      return screen;
    });

    for (const context of contexts) await context.close();
    expect(faults, "page errors, policy violations and requests to other hosts").toEqual([]);
  },
});

function watchForFaults(context: BrowserContext, faults: string[]) {
  context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  context.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url())) faults.push(request.url());
  });
}
