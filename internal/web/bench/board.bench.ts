import { writeFile } from "node:fs/promises";
import { expect, type Page, test } from "@playwright/test";
import createClient from "openapi-fetch";
import { unwrap } from "@/api/problem";
import type { paths } from "@/api/schema.gen";
import type { Anchor } from "@/api/types";
import { byId } from "../e2e/harness/account";
import { Screen } from "../e2e/harness/screen";
import { inputDelays } from "./input-delays";

/** From internal/bench/browser.go, which seeds the boards, starts the server and judges the samples. */
const task: {
  url: string;
  session: string;
  token: string;
  smallBoard: number;
  largeBoard: number;
  rounds: number;
  depth: number;
  output: string;
} = JSON.parse(process.env.LANEWAY_BENCH_TASK ?? "");

const api = createClient<paths>({ baseUrl: task.url, headers: { Authorization: `Bearer ${task.token}` } });
const warmUps = 2;
/** How long a screen is watched for further requests, after it has shown a change. */
const quietMs = 500;

test("a large board in the browser", async ({ context, page }) => {
  await context.addCookies([{ name: "laneway_session", value: task.session, url: `${task.url}/api/v1/auth/` }]);
  await page.addInitScript(markFirstCards);
  const screen = new Screen(page);

  // First, while the browser's cache is empty.
  await openBoard(screen, task.largeBoard);
  const scriptBytes = await screen.scriptBytes();

  const [smallOpenMs, largeOpenMs]: [number[], number[]] = [[], []];
  for (let round = 0; round < warmUps + task.rounds; round++) {
    const [small, large] = [await openBoard(screen, task.smallBoard), await openBoard(screen, task.largeBoard)];
    if (round < warmUps) continue;
    smallOpenMs.push(small);
    largeOpenMs.push(large);
  }
  const elements = await mostElementsWhileScrolling(page);

  const { labels } = await unwrap(api.GET("/api/v1/boards/{id}", byId(task.largeBoard)));
  const requests = {
    unfiltered: await requestsPerMove(screen, ""),
    filtered: await requestsPerMove(screen, `?label=${labels[0]?.id}`),
    swimlanes: await requestsPerMove(screen, "?lanes=assignee"),
  };
  await openBoard(screen, task.smallBoard);
  const smallDelays = await inputDelays(screen, task.rounds);
  await openBoard(screen, task.largeBoard);
  const largeDelays = await inputDelays(screen, task.rounds);
  const samples = { smallOpenMs, largeOpenMs, elements, requests, scriptBytes, smallDelays, largeDelays };
  await writeFile(task.output, JSON.stringify(samples));
});

/** Runs in the page. A task that is queued from an animation frame runs once that frame is painted. */
function markFirstCards() {
  new MutationObserver((_, observer) => {
    if (!document.querySelector("[data-card-id]")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark("first cards")));
  }).observe(document, { childList: true, subtree: true });
}

/** Returns the milliseconds from the start of the navigation to the first cards. */
async function openBoard(screen: Screen, id: number, query = ""): Promise<number> {
  await screen.page.goto(`${task.url}/boards/${id}${query}`);
  const marked = await screen.page.waitForFunction(() => performance.getEntriesByName("first cards")[0]?.startTime);
  await expect(screen.connection()).toHaveText("Live");
  return Number(await marked.jsonValue());
}

/** Scrolls the first column a screenful on each frame, until the card at the task's depth is drawn. */
function mostElementsWhileScrolling(page: Page): Promise<number> {
  return page
    .locator(".card-list")
    .first()
    .evaluate(async (list, depth) => {
      let most = 0;
      while (Number(list.querySelector("li:last-child")?.ariaPosInSet ?? 0) < depth) {
        list.scrollBy(0, list.clientHeight);
        await new Promise(requestAnimationFrame);
        most = Math.max(most, document.querySelectorAll("*").length);
      }
      return most;
    }, task.depth);
}

/** Someone else moves the first card in sight to the top of the next column, and back. Returns the dearer move's cost. */
async function requestsPerMove(screen: Screen, query: string): Promise<number> {
  const { page } = screen;
  await openBoard(screen, task.largeBoard, query);
  await page.waitForLoadState("networkidle");
  const cells = page.locator("[data-column-id]:has([data-card-id])");
  const cardIn = async (cell: number, row: number) =>
    Number(await cells.nth(cell).locator("[data-card-id]").nth(row).getAttribute("data-card-id"));
  const moved = await cardIn(0, 0);
  const [home, away]: [Anchor, Anchor] = [{ before_id: await cardIn(0, 1) }, { before_id: await cardIn(1, 0) }];

  const requests = screen.recordRequests();
  async function move(cell: number, anchor: Anchor) {
    const body = { column_id: Number(await cells.nth(cell).getAttribute("data-column-id")), ...anchor };
    await unwrap(api.POST("/api/v1/cards/{id}/move", { ...byId(moved), body }));
    await expect(cells.nth(cell).locator(`[data-card-id="${moved}"]`)).toBeVisible();
    await page.waitForTimeout(quietMs);
    return requests.splice(0).length;
  }
  return Math.max(await move(1, away), await move(0, home));
}
