import { expect, type Locator, type Page, type Request, type Route } from "@playwright/test";
import { password } from "./account";

/** One person's browser tab, in the product's words. */
export class Screen {
  private readonly unanswered = new Set<Request>();

  constructor(readonly page: Page) {
    page.on("request", (request) => request.resourceType() === "fetch" && this.unanswered.add(request));
    page.on("requestfinished", (request) => this.unanswered.delete(request));
    // The app never reads the body of this reply, so its request does not finish.
    page.on("response", (response) => response.status() === 401 && this.unanswered.delete(response.request()));
    page.on("requestfailed", (request) => this.unanswered.delete(request));
  }

  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  field = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  dialog = (name: string | RegExp) => this.page.getByRole("dialog", { name });
  toasts = () => this.page.getByRole("region", { name: "Notifications" });
  connection = () => this.page.getByRole("status", { name: "Connection" });

  column = (name: string) => this.page.locator(`[data-column-id][aria-label="${name}"]`);
  columnNames = () => this.page.locator("[data-column-id] h2");
  count = (column: string) => this.column(column).locator(".column-count");
  titles = (column: string) => this.column(column).locator(".card-face-title");
  card = (title: string) =>
    this.page
      .locator("[data-card-id]")
      .filter({ has: this.page.locator(".card-face-title").and(this.page.getByText(title, { exact: true })) });

  focusedCard = () => this.page.locator("[data-card-id] > :focus .card-face-title");
  selectedCards = () => this.page.locator('[data-card-id] > [aria-pressed="true"] .card-face-title');

  /** Presses keys, one after the other. */
  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Opens a menu by its button's name, and chooses an item. */
  async choose(menu: string | RegExp, item: string) {
    await this.button(menu).click();
    await this.page.getByRole("menu").getByText(item, { exact: true }).click();
  }

  async signIn(email: string, typedPassword = password) {
    await this.field("Email").fill(email);
    await this.page.getByLabel("Password").fill(typedPassword);
    await this.button("Sign in").click();
  }

  async register(name: string, email: string) {
    await this.field("Name").fill(name);
    await this.field("Email").fill(email);
    await this.page.getByLabel("Password").fill(password);
    await this.button("Create account").click();
  }

  /** Drags a card to the end of a column. */
  dragTo(title: string, column: string) {
    return this.drag(this.card(title), this.column(column), { y: 0.9 });
  }

  dragBefore(title: string, other: string) {
    return this.drag(this.card(title), this.card(other), { y: 0.2 });
  }

  async drag(source: Locator, target: Locator, at?: Spot) {
    await this.lift(source);
    await this.carryTo(await pointIn(target, at));
    await this.drop();
  }

  async lift(source: Locator) {
    const { x, y } = await pointIn(source);
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + 8, y);
    await expect(this.page.locator("[data-lifted]").first()).toBeVisible();
  }

  carryTo({ x, y }: Point) {
    return this.page.mouse.move(x, y, { steps: 3 });
  }

  async drop() {
    await this.page.mouse.up();
    await expect(this.page.locator("[data-lifted]")).toHaveCount(0);
  }

  /** Long-presses `source` with a real touch, and returns the finger. */
  async touch(source: Locator) {
    const session = await this.page.context().newCDPSession(this.page);
    const send = (type: "touchStart" | "touchMove" | "touchEnd" | "touchCancel", ...touchPoints: Point[]) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints: touchPoints.map((at, id) => ({ ...at, id })) });
    const start = await pointIn(source);
    await send("touchStart", start);
    await expect(this.page.locator("[data-lifted]")).toBeVisible();
    return {
      moveTo: (point: Point) => send("touchMove", point),
      addAnother: (point: Point) => send("touchStart", start, point),
      release: () => send("touchEnd"),
      interrupt: () => send("touchCancel"),
    };
  }

  /** Holds back the next request to a matching URL, and the app's repeats of it. Resolves to what lets it go on. */
  async hold(url: string | RegExp): Promise<() => void> {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    let first: Request | undefined;
    const keyOf = (request: Request) => request.headers()["idempotency-key"];
    await this.route(url, (route, request) => {
      first ??= request;
      const held = request === first || (keyOf(first) !== undefined && keyOf(request) === keyOf(first));
      return held ? released.then(() => route.continue()) : route.fallback();
    });
    return release;
  }

  /** Has the next write to a matching URL fail with a reason, without reaching the server. */
  refuse(url: string | RegExp) {
    const json = { status: 500, title: "Internal Server Error", code: "internal", detail: "Something went wrong." };
    return this.nextWrite(url, (route) =>
      route.fulfill({ status: 500, contentType: "application/problem+json", json }),
    );
  }

  /** Lets the next write to a matching URL reach the server, and loses its reply, after `meanwhile`. */
  loseReply(url: string | RegExp, meanwhile?: () => Promise<unknown>) {
    return this.nextWrite(url, async (route) => {
      await route.fetch();
      await meanwhile?.();
      await route.abort();
    });
  }

  private nextWrite(url: string | RegExp, handle: (route: Route) => Promise<void>) {
    let handled = false;
    return this.route(url, (route) => {
      if (handled || route.request().method() === "GET") return route.fallback();
      handled = true;
      return handle(route);
    });
  }

  /** A request that is made just after a page's first route can slip past it, so this waits until one is caught. */
  async route(...args: Parameters<Page["route"]>) {
    await this.page.route(...args);
    if (this.page.url() === "about:blank") return;
    await this.page.route("**/healthz?caught", (route) => route.fulfill({ body: "caught" }));
    const probe = () => this.page.evaluate(async () => (await fetch("healthz?caught")).text());
    await expect.poll(probe).toBe("caught");
  }

  /** How much script this page has downloaded, as sent. */
  async scriptBytes(): Promise<number> {
    const sizes = await this.page.evaluate(() =>
      (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
        .filter(({ name }) => name.endsWith(".js"))
        .map(({ encodedBodySize }) => encodedBodySize),
    );
    expect(sizes).not.toContain(0);
    return sizes.reduce((sum, size) => sum + size);
  }

  /** Waits until the page has stopped reading. The answer to one read can start another, by the next frame. */
  async settle() {
    await expect
      .poll(
        async () => {
          if (this.unanswered.size === 0) await this.page.evaluate(() => new Promise(requestAnimationFrame));
          return [...this.unanswered].map((request) => request.url());
        },
        { intervals: [20] },
      )
      .toEqual([]);
  }

  /** The API requests made from now on, as "METHOD /path". */
  recordRequests(): string[] {
    const requests: string[] = [];
    this.page.on("request", (request) => {
      const path = new URL(request.url()).pathname.split("/api/v1")[1];
      if (path) requests.push(`${request.method()} ${path}`);
    });
    return requests;
  }
}

export interface Point {
  x: number;
  y: number;
}

/** A place in an element, as shares of its width and height. */
type Spot = Partial<Point>;

export async function pointIn(element: Locator, { x = 0.5, y = 0.5 }: Spot = {}): Promise<Point> {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not on screen`);
  return { x: box.x + box.width * x, y: box.y + box.height * y };
}
