import type { Browser, BrowserContext, BrowserContextOptions, Page } from "@playwright/test";

/** A test's use of a browser context. Ending it returns the page errors, policy violations and requests to other hosts. */
export interface Loan {
  context: BrowserContext;
  end(): Promise<string[]>;
}

/** A context that has never loaded anything, and is closed afterwards. */
export async function freshContext(browser: Browser, options: BrowserContextOptions): Promise<Loan> {
  const context = await browser.newContext(options);
  const faults = watchForFaults(context);
  return { context, end: () => context.close().then(() => faults) };
}

/**
 * Contexts that outlast a test, for one server and one kind of device. Starting a process, and fetching and compiling the app,
 * costs more than most tests do. Each test still gets new pages, and no cookies, storage or permissions.
 */
export class WarmContexts {
  private readonly idle: WarmContext[] = [];

  constructor(
    private readonly browser: Browser,
    private readonly url: string,
    private readonly device: BrowserContextOptions = {},
  ) {}

  async borrow(permissions: string[] = []): Promise<Loan> {
    const warm = this.idle.pop() ?? (await WarmContext.open(this.browser, this.url, this.device));
    const { context, keeper, faults } = warm;
    await Promise.all([
      keeper.evaluate(() => localStorage.clear()),
      context.clearCookies(),
      context.clearPermissions(),
    ]);
    if (permissions.length > 0) await context.grantPermissions(permissions);

    const end = async () => {
      if (!warm.reusable) return context.close().then(() => faults);
      for (const page of context.pages()) if (page !== keeper) await page.close();
      this.idle.push(warm);
      return faults.splice(0);
    };
    return { context, end };
  }

  async close() {
    for (const { context } of this.idle) await context.close();
  }
}

class WarmContext {
  reusable = true;
  readonly faults: string[];

  static async open(browser: Browser, url: string, device: BrowserContextOptions) {
    const context = await browser.newContext(device);
    const keeper = await context.newPage();
    await keeper.goto(`${url}/healthz`);
    return new WarmContext(context, keeper, url);
  }

  private constructor(
    readonly context: BrowserContext,
    /** An empty page, which keeps alive the process that the tests' pages share. */
    readonly keeper: Page,
    url: string,
  ) {
    this.faults = watchForFaults(context);
    context.on("request", (request) => {
      if (request.isNavigationRequest() && !request.url().startsWith(`${url}/`)) this.reusable = false;
    });

    // Offline, the test must not be served by what earlier ones fetched. Any route turns the cache off.
    const setOffline = context.setOffline.bind(context);
    context.setOffline = (offline) =>
      context.route("/no-cache", (route) => route.abort()).then(() => setOffline(offline));

    this.spoiledBy(context.clock, ["install", "pauseAt", "fastForward", "runFor", "setFixedTime", "setSystemTime"]);
    this.spoiledBy(context, ["route", "routeWebSocket", "addInitScript", "exposeBinding", "exposeFunction"]);
    this.spoiledBy(context, ["setExtraHTTPHeaders", "setGeolocation", "close"]);
  }

  /** What these methods do would last into the next test. */
  private spoiledBy<Name extends string>(target: Record<NoInfer<Name>, (...args: never[]) => unknown>, names: Name[]) {
    for (const name of names) {
      const method = target[name].bind(target);
      target[name] = (...args) => {
        this.reusable = false;
        return method(...args);
      };
    }
  }
}

function watchForFaults(context: BrowserContext): string[] {
  const faults: string[] = [];
  context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  context.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url())) faults.push(request.url());
  });
  return faults;
}
