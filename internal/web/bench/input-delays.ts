import { expect, type Page } from "@playwright/test";
import { pointIn, type Screen } from "../e2e/harness/screen";

/** Milliseconds from an input to the paint that answers it. */
export type Delays = Record<"lift" | "carry" | "drop" | "open" | "close" | "key" | "results", number[]>;

const slowdown = 4;
const carrySteps = 12;
/** A slow typist, so that the board is filtered between keys too. */
const keyGapMs = 200;

/** Drags a card, opens one and types a filter on the open board, and leaves it as it was. The first round warms up. */
export async function inputDelays(screen: Screen, rounds: number): Promise<Delays> {
  const session = await screen.page.context().newCDPSession(screen.page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  const delays: Delays = { lift: [], carry: [], drop: [], open: [], close: [], key: [], results: [] };
  for (let round = 0; round <= rounds; round++) {
    const samples = round > 0 ? delays : structuredClone(delays);
    for (const act of [dragCard, openCard, typeFilter]) {
      await act(screen, samples, round);
      await screen.settle();
    }
  }
  await session.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  return delays;
}

async function dragCard(screen: Screen, delays: Delays) {
  const { page } = screen;
  const columns = page.locator("[data-column-id]");
  const firstIn = (column: number) => columns.nth(column).locator("[data-card-id]").first();
  const id = await firstIn(0).getAttribute("data-card-id");
  const [from, to] = [await pointIn(firstIn(0)), await pointIn(firstIn(1), { y: 0.3 })];
  const landed = `[data-column-id="${await columns.nth(1).getAttribute("data-column-id")}"] [data-card-id="${id}"]`;

  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  delays.lift.push(await timed(page, "mousemove", () => page.mouse.move(from.x + 8, from.y), ".drag-overlay .card"));
  for (let step = 1; step <= carrySteps; step++) {
    const x = from.x + ((to.x - from.x) * step) / carrySteps;
    delays.carry.push(await timed(page, "mousemove", () => page.mouse.move(x, to.y)));
  }
  delays.drop.push(await timed(page, "mouseup", () => page.mouse.up(), landed));
  await screen.settle();
  await screen.press("ControlOrMeta+z");
  await expect(firstIn(0)).toHaveAttribute("data-card-id", String(id));
}

async function openCard(screen: Screen, delays: Delays, round: number) {
  const { page } = screen;
  // Another card each time, so that it has to be read.
  const { x, y } = await pointIn(
    page.locator(`[data-column-id] [data-index="${Math.floor(round / 4)}"]`).nth(round % 4),
  );
  await page.mouse.move(x, y);
  await page.mouse.down();
  delays.open.push(await timed(page, "mouseup", () => page.mouse.up(), ".card-details"));
  await screen.settle();
  delays.close.push(await timed(page, "keydown", () => screen.press("Escape"), "body:not(:has(.scrim))"));
}

async function typeFilter(screen: Screen, delays: Delays) {
  const { page } = screen;
  const field = page.locator(".text-filter input");
  await field.focus();
  for (const key of "the slo") {
    delays.key.push(await timed(page, "keydown", () => screen.press(key)));
    await page.waitForTimeout(keyGapMs);
  }
  await screen.settle();
  const emptied = ".columns:not(:has([data-card-id]))";
  await screen.press("q");
  await expect(page.locator(emptied)).toBeVisible();
  delays.results.push(await timed(page, "keydown", () => screen.press("Escape"), "[data-card-id]"));
  await field.blur();
}

/** From the time stamp of the event that `act` causes, to the paint of the first frame in which `shown` matches. */
async function timed(page: Page, type: string, act: () => Promise<unknown>, shown = "body"): Promise<number> {
  const armed = await page.evaluateHandle(
    ({ type, shown }) => ({
      delay: new Promise<number>((resolve) => {
        // A task that is queued from an animation frame runs once that frame is painted.
        const look = (began: number) =>
          requestAnimationFrame(() =>
            document.querySelector(shown) ? setTimeout(() => resolve(performance.now() - began)) : look(began),
          );
        addEventListener(type, ({ timeStamp }) => look(timeStamp), { capture: true, once: true });
      }),
    }),
    { type, shown },
  );
  await act();
  return armed.evaluate(({ delay }) => delay);
}
