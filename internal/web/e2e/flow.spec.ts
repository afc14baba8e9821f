import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { type Account, byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

async function sampleBoard({ api }: Account) {
  const board = await unwrap(api.POST("/api/v1/boards/sample", { body: {} }));
  const flow = await unwrap(api.GET("/api/v1/boards/{id}/flow", byId(board.id)));
  return { ...board, flow, path: `/boards/${board.id}` };
}

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test("the charts show the server's figures, follow the filters, and open cards", async ({ owner, open }) => {
  const { id, flow, labels, path } = await sampleBoard(owner);
  const { page } = await open(owner, path);
  await page.getByRole("link", { name: "Flow" }).click();

  const cycleTime = region(page, "Cycle time");
  const dots = cycleTime.locator(".flow-dots circle");
  await expect(region(page, "Summary")).toContainText(`85% finish within${flow.cycle_time.p85_days} days`);
  await expect(dots).toHaveCount(flow.finished.length);

  const oldest = region(page, "Aging work in progress").locator(".flow-dots circle").first();
  await oldest.hover({ force: true });
  await expect(region(page, "Aging work in progress")).toContainText(`${flow.aging[0]?.age_days} days in progress`);
  await oldest.click({ force: true });
  await expect(page.getByRole("dialog")).toContainText(`› ${flow.aging[0]?.key}`);
  await page.keyboard.press("Escape");

  const [label] = labels;
  const query = { label: [String(label?.id)] };
  const labelled = await unwrap(owner.api.GET("/api/v1/boards/{id}/flow", { params: { path: { id }, query } }));
  await page.getByRole("button", { name: "Label", exact: true }).click();
  await page.getByRole("option", { name: label?.name }).click();
  await expect(dots).toHaveCount(labelled.finished.length);
  await page.reload();
  await expect(dots).toHaveCount(labelled.finished.length);
  await expect(page.getByRole("link", { name: "Flow" })).toHaveAttribute("aria-current", "page");

  const download = page.waitForEvent("download");
  await cycleTime.getByRole("button", { name: "Download CSV" }).click();
  const lines = (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
  const [latest] = labelled.finished;
  expect(lines).toHaveLength(1 + labelled.finished.length);
  expect(lines[1]).toContain(`,${latest?.finished_on},${latest?.cycle_days},${latest?.lead_days}`);

  await cycleTime.getByRole("button", { name: "Show table" }).click();
  await cycleTime.getByRole("button", { name: latest?.title ?? "" }).press("Enter");
  await expect(page.getByRole("dialog")).toContainText(`› ${latest?.key}`);
});

test("the forecasts answer what is typed", async ({ owner, open }) => {
  const { id, path } = await sampleBoard(owner);
  const params = { path: { id }, query: { cards: 40 } };
  const date = (await unwrap(owner.api.GET("/api/v1/boards/{id}/forecast", { params }))).when?.odds[1]?.date ?? "";
  const { page } = await open(owner, `${path}/flow`);

  await page.getByLabel("Cards to finish").fill("40");
  const shown = new Date(date).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });
  await expect(region(page, "When will they be done?")).toContainText(`85% sure by${shown}`);
  await page.getByLabel("By the end of").fill(date);
  await expect(region(page, "How many by then?")).toContainText(/85% sure of4\d cards/);
  await page.getByLabel("By the end of").fill("2020-01-01");
  await expect(region(page, "How many by then?")).toContainText("Choose a day after today.");
});

test("the charts follow other people's moves, and a chosen range", async ({ owner, open }) => {
  const { flow, columns, path } = await sampleBoard(owner);
  const { page } = await open(owner, `${path}/flow`, phone);
  await expect(region(page, "Summary")).toContainText(`In progress now${flow.in_progress} cards`);
  const body = { column_id: columns.find(({ kind }) => kind === "done")?.id ?? 0 };
  await unwrap(owner.api.POST("/api/v1/cards/{id}/move", { ...byId(flow.aging[0]?.card_id ?? 0), body }));
  await expect(region(page, "Summary")).toContainText(`In progress now${flow.in_progress - 1} cards`);

  await page.getByRole("button", { name: "Range: Last 90 days" }).click();
  await page.getByRole("menuitemradio", { name: "Custom" }).click();
  await page.getByLabel("First day").fill(flow.days.at(-1) ?? "");
  const dots = region(page, "Cycle time").locator(".flow-dots circle");
  await expect(dots).toHaveCount((flow.throughput.at(-1) ?? 0) + 1);
  await dots.first().tap({ force: true });
  await expect(page.getByRole("dialog")).toContainText(`› ${flow.aging[0]?.key}`);
});

test("blocked time is listed by its cause, and a period is compared with the one before", async ({ owner, open }) => {
  const { flow, path } = await sampleBoard(owner);
  const { page } = await open(owner, `${path}/flow?days=14`);
  const body = { blocked: true, blocked_reason: "<b>Legal</b>" };
  await unwrap(owner.api.PATCH("/api/v1/cards/{id}", { ...byId(flow.aging[0]?.card_id ?? 0), body }));
  await expect(region(page, "Blocked time")).toContainText("<b>Legal</b>");

  await page.getByLabel("Compare with the previous period").click();
  const finished = (from: number, to?: number) => flow.throughput.slice(from, to).reduce((sum, cards) => sum + cards);
  const [now, before] = [finished(-14), finished(-28, -14)];
  const change = now === before ? "No change" : `${now > before ? "Up" : "Down"} from ${before} cards`;
  await expect(region(page, "Summary")).toContainText(`Finished in this range${now} cards${change}`);
});

test("a board with too few cards shows no number", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const { page } = await open(owner, `${board.path}/flow`);
  await expect(region(page, "Summary")).toContainText("85% finish withinToo few cards");
  await expect(region(page, "When will they be done?")).toContainText("Too little history");
  await expect(region(page, "Cycle time")).toContainText("No cards finished");
});

test("an old card is marked until it is finished, and a parent has a forecast", async ({ owner, open }) => {
  const { flow, columns, path } = await sampleBoard(owner);
  const [old, child] = flow.aging;
  const [id, childId] = [old?.card_id ?? 0, child?.card_id ?? 0];
  const { page } = await open(owner, path);
  const mark = page.getByRole("img", { name: `In progress for ${old?.age_days} days` });
  await expect(mark).toBeVisible();

  const requests: string[] = [];
  page.on("request", (request) => request.url().includes("/api/") && requests.push(request.url()));
  const body = { column_id: columns.find(({ kind }) => kind === "done")?.id ?? 0 };
  const first = (await unwrap(owner.api.GET("/api/v1/columns/{id}/cards", byId(body.column_id)))).cards[0]?.id;
  await unwrap(owner.api.POST("/api/v1/cards/{id}/move", { ...byId(id), body: { ...body, before_id: first } }));
  await expect(mark).toBeHidden();
  expect(requests.filter((url) => url.includes("old-cards"))).toEqual([]);

  await page.getByRole("button", { name: old?.title }).click();
  await unwrap(owner.api.PATCH("/api/v1/cards/{id}", { ...byId(childId), body: { parent_id: id } }));
  await expect(region(page, "Forecast")).toContainText(/85% sureby .+For \d+ unfinished card/);

  const { remaining } = await unwrap(owner.api.GET("/api/v1/cards/{id}/burn-up", byId(id)));
  await page.getByRole("link", { name: "Show its burn-up" }).click();
  await expect(region(page, "Burn-up")).toContainText(
    new RegExp(`under this parent.+85% sure by.+${remaining} cards? to go`),
  );
  await expect(region(page, "Burn-up")).toBeInViewport();
});

test("a hidden parent's burn-up is that of its children on this board", async ({ owner, account, open }) => {
  const [board, hidden] = [
    await owner.createBoard({ "To do": ["Child", "Other"] }),
    await owner.createBoard({ "To do": ["Epic"] }),
  ];
  await board.edit("Child", { parent_id: hidden.cardId("Epic") });
  const viewer = await account("Viewer");
  await board.addMember(viewer, "viewer");
  const { page } = await open(viewer, `${board.path}/flow?parent=${hidden.cardId("Epic")}`);
  await expect(region(page, "Burn-up")).toContainText(/The cards that the filters choose.+1 card to go/);
});

for (const [name, options] of Object.entries({
  "in the light theme": { colorScheme: "light" },
  "in the dark theme, on a phone": { colorScheme: "dark", ...phone },
} as const)) {
  test(`the page fits and has no axe violations ${name}`, async ({ owner, open }) => {
    const screen = await open(owner, `${(await sampleBoard(owner)).path}/flow`, options);
    const { page } = screen;
    await expect(page.locator(".flow-chart svg")).toHaveCount(9);
    await region(page, "Cycle time").getByRole("button", { name: "Show table" }).click();

    expect(await page.locator(".flow-page").evaluate((page) => page.scrollWidth - page.clientWidth)).toBe(0);
    await expectNoViolations(screen);
  });
}

test("replay goes back by the slider, keeps its moment, and plays up to now", async ({ owner, open }) => {
  const { id, flow, path } = await sampleBoard(owner);
  const screen = await open(owner, path);
  const { page } = screen;
  await page.getByRole("link", { name: "Replay" }).click();
  const [slider, past] = [page.getByRole("slider", { name: "Moment" }), region(page, "The board as it stood")];
  async function expectBoardAt(at?: string) {
    const { columns } = await unwrap(
      owner.api.GET("/api/v1/boards/{id}/replay", { params: { path: { id }, query: { at } } }),
    );
    await expect(past.getByRole("heading")).toHaveText(columns.map(({ name, count }) => `${name}${count}`));
  }
  await expectBoardAt();

  await slider.fill("100");
  await expect(page).toHaveURL(/moment=/);
  const moment = new URL(page.url()).searchParams.get("moment") ?? "";
  await expectBoardAt(moment);
  await page.reload();
  await expect(slider).toHaveValue("100");
  await expectBoardAt(moment);
  await expectNoViolations(screen);

  await slider.fill("236");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await expect(slider).toHaveValue("240");
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await expect(page).not.toHaveURL(/moment=/);
  await past.getByRole("button", { name: flow.aging[0]?.title }).click();
  await expect(page.getByRole("dialog")).toContainText(`› ${flow.aging[0]?.key}`);
});

test("replay's slider and address agree after a link, Back, and a card opened in play", async ({ owner, open }) => {
  const { page } = await open(owner, `${(await sampleBoard(owner)).path}/replay`);
  const slider = page.getByRole("slider", { name: "Moment" });
  await slider.fill("100");
  await expect(page).toHaveURL(/moment=/);
  await page.getByRole("link", { name: "Replay" }).click();
  await expect(slider).toHaveValue("240");
  await page.goBack();
  await expect(slider).toHaveValue("100");

  await page.getByRole("button", { name: "Play", exact: true }).click();
  await expect(slider).not.toHaveValue("100");
  await region(page, "The board as it stood").getByRole("button").first().dispatchEvent("click");
  await expect(page.getByRole("dialog")).toContainText("›");
  const moment = await page.locator(".replay-page time").getAttribute("datetime");
  await page.keyboard.press("Escape");
  await expect(page).not.toHaveURL(/card=/);
  expect(new URL(page.url()).searchParams.get("moment")).toBe(moment);
});

test("the filters go along from the board to Flow and Replay, and back", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const { page } = await open(owner, `${board.path}?q=alpha`);
  const tab = (name: string) => page.getByRole("link", { name, exact: true });
  await tab("Flow").click();
  await expect(region(page, "Burn-up")).toContainText("1 card to go");
  await expect(tab("Flow")).toHaveAttribute("aria-current", "page");

  await tab("Replay").click();
  const past = region(page, "The board as it stood").getByRole("button");
  await expect(past).toHaveText([/Alpha/]);
  await page.getByLabel("Filter cards").fill("beta");
  await expect(past).toHaveText([/Beta/]);

  await tab("Board").click();
  await expect(page).toHaveURL(/\/boards\/\d+\?q=beta$/);
});

test("a board's name and all its tabs show on a small screen", async ({ owner, open }) => {
  const { page } = await open(owner, (await owner.createBoard({ "To do": [] })).path, phone);
  for (const width of [390, 320, 768, 1024]) {
    await page.setViewportSize({ width, height: 700 });
    await expect(page.getByRole("link", { name: "Replay" })).toBeInViewport({ ratio: 0.99 });
    await expect(page.locator(".page-header").getByText("Roadmap")).toBeVisible();
  }
});

test("the overview follows other people's changes", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const { page } = await open(owner, "/overview");
  await expect(region(page, "Blocked cards")).toContainText("No cards are blocked.");
  await board.edit("Alpha", { blocked: true });
  await expect(region(page, "Blocked cards")).toContainText("Alpha");
});

test("the overview sums the chosen boards, and opens their cards", async ({ owner, open }) => {
  const { flow, name } = await sampleBoard(owner);
  const small = await owner.createBoard({ "To do": ["Alpha"] });
  await unwrap(owner.api.PATCH("/api/v1/cards/{id}", { ...byId(small.cardId("Alpha")), body: { blocked: true } }));
  const screen = await open(owner, "/");
  const { page } = screen;
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(region(page, "Summary")).toContainText(`In progress${flow.in_progress} cards`);
  await expect(region(page, "Epics").getByRole("row").nth(1)).toContainText(/\d+%.+\d{4}/);
  await expectNoViolations(screen);

  await region(page, "Blocked cards").getByRole("button", { name: "Alpha" }).click();
  await expect(page.getByRole("dialog")).toContainText("Alpha");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Boards", exact: true }).click();
  await page.getByRole("option", { name }).click();
  await page.keyboard.press("Escape");
  await expect(region(page, "Work in progress").getByRole("link")).toHaveText([name]);
  await expect(region(page, "Blocked cards")).not.toContainText("Alpha");
});
