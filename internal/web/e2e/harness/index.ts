import { isDeepStrictEqual } from "node:util";
import { type BrowserContextOptions, test as base, expect } from "@playwright/test";
import { unwrap } from "@/api/problem";
import { Account } from "./account";
import { freshContext, type Loan, WarmContexts } from "./contexts";
import { Screen } from "./screen";
import { Server, type ServerOptions, Site } from "./server";

export { expect };

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

interface OpenOptions extends BrowserContextOptions {
  server?: Server;
  /** Starts with an empty cache. So does any option but `server`, `permissions`, `colorScheme` and `phone`'s, which is slower. */
  cold?: true;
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

interface WorkerFixtures {
  site: Site;
  admin: Account;
  warmContexts: { server: Server; device: BrowserContextOptions; contexts: WarmContexts }[];
}

async function provideSite(use: (site: Site) => Promise<void>) {
  const site = await Site.start();
  await use(site);
  await site.stop();
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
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

  warmContexts: [
    async ({ browser, site: { first, second } }, use) => {
      const kinds = [first, second].flatMap((server) =>
        [{}, phone].map((device) => ({ server, device, contexts: new WarmContexts(browser, server.url, device) })),
      );
      await use(kinds);
      for (const { contexts } of kinds) await contexts.close();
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

  async open({ browser, site, warmContexts }, use) {
    const loans: Loan[] = [];

    await use(async (who, path, { server = site.first, prepare, cold, ...options } = {}) => {
      const { permissions, colorScheme, ...device } = options;
      const warm = warmContexts.find((kind) => kind.server === server && isDeepStrictEqual(kind.device, device));
      const loan = await (warm && !cold && !prepare
        ? warm.contexts.borrow(permissions)
        : freshContext(browser, options));
      loans.push(loan);
      const { context } = loan;
      if (who) await context.addCookies([{ ...who.cookie, url: `${server.url}/api/v1/auth/`, httpOnly: true }]);

      const screen = new Screen(await context.newPage());
      if (colorScheme) await screen.page.emulateMedia({ colorScheme });
      await prepare?.(screen);
      await screen.page.goto(server.url + path);
      if (who && !prepare && path.startsWith("/boards/")) {
        await expect(screen.page.locator(".connection")).toHaveText("Live");
        await screen.settle();
      }
      return screen;
    });

    const faults = (await Promise.all(loans.map((loan) => loan.end()))).flat();
    expect(faults, "page errors, policy violations and requests to other hosts").toEqual([]);
  },
});
