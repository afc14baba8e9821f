import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId, type TestBoard } from "./harness/account";
import { expectNoViolations, expectNoViolationsInBothThemes } from "./harness/axe";
import { pointIn, type Screen } from "./harness/screen";
import { numbered } from "./harness/tags";

const march = (day: number) => `2040-03-${String(day).padStart(2, "0")}`;
const span = (start: number, due: number) => ({ start_date: march(start), due_date: march(due) });
const pathOf = (board: TestBoard, layout: string) => `${board.path}?layout=${layout}&date=${march(12)}`;

const day = ({ page }: Screen, number: number) => page.locator(`.calendar-day[data-day="${march(number)}"]`);
const chipsOn = (screen: Screen, number: number) => day(screen, number).locator(".date-chip");
const cardIn = (screen: Screen, title: string) => screen.button(new RegExp(`^${title}, `));
const rowNames = ({ page }: Screen) => page.locator(".timeline-name > .truncate");

const expectDates = (board: TestBoard, title: string, dates: Record<string, string | null>) =>
  expect.poll(() => board.card(title)).toMatchObject(dates);

test("two people plan a month in the calendar", async ({ owner, account, open }) => {
  const crowd = numbered(8, "Task");
  const board = await owner.createBoard({ "To do": ["Launch", "Draft", "Other", ...crowd] });
  await board.edit("Launch", span(10, 12));
  await board.edit("Other", { due_date: march(12) });
  for (const title of crowd) await board.edit(title, { due_date: march(20) });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const first = await open(owner, `${pathOf(board, "calendar")}&q=a`);
  const second = await open(editor, pathOf(board, "calendar"));
  await expect(chipsOn(first, 12)).toHaveText(["Launch"]);
  await expect(chipsOn(second, 12)).toHaveText(["Launch", "Other"]);

  await test.step("a drag shows at once, keeps the card's length, and goes back if refused", async () => {
    const release = await first.hold(`**/cards/${board.cardId("Launch")}`);
    await first.drag(cardIn(first, "Launch"), day(first, 14));
    await expect(chipsOn(first, 14)).toHaveText(["Launch"]);
    release();
    await expect(chipsOn(second, 14)).toHaveText(["Launch"]);
    await expectDates(board, "Launch", span(12, 14));
    await first.refuse("**/cards/*");
    await first.drag(cardIn(first, "Launch"), day(first, 15));
    await expect(first.toasts()).toContainText("was not moved");
    await expect(chipsOn(first, 14)).toHaveText(["Launch"]);
  });

  await test.step("the keys move a card, undo that, and add one", async () => {
    await day(second, 13).getByRole("button").focus();
    await second.press("ArrowRight", "ArrowDown", "Alt+ArrowRight");
    await expect(chipsOn(second, 15)).toBeFocused();
    await second.press("Alt+ArrowUp");
    await expect(chipsOn(first, 8)).toHaveText(["Launch"]);
    await second.press("Control+z");
    await expect(chipsOn(first, 15)).toHaveText(["Launch"]);
    await expect(chipsOn(second, 15)).toBeFocused();
    await second.press("c");
    await second.field("Card title").fill("Party");
    await second.press("Enter");
    await expect(chipsOn(first, 15)).toHaveText(["Launch", "Party"]);
  });

  await test.step("a crowded day counts the cards that it has not loaded", async () => {
    await expect(day(first, 20)).toContainText("+5 more");
    await board.edit("Task 8", { due_date: march(21) });
    await first.button(/^\+4 more/).click();
    await expect(first.page.locator(".date-tray .date-chip")).toHaveText(crowd.slice(0, 7));
  });

  await test.step("the board's keys act on the card in focus", async () => {
    await cardIn(second, "Other").focus();
    await second.press("i");
    await expect.poll(async () => (await board.card("Other")).assignee_ids).toEqual([editor.user.id]);
    await second.press("s");
    await second.page.getByRole("option", { name: "Priority" }).click();
    await second.page.getByRole("option", { name: "High" }).click();
    await expect.poll(async () => (await board.card("Other")).priority).toBe("high");
    await expect(cardIn(second, "Other")).toBeFocused();
    await second.press("e");
    await expect(chipsOn(second, 12)).toHaveCount(0);
    await expect(day(second, 12).getByRole("button")).toBeFocused();
    await second.press("Control+z");
    await expect(chipsOn(second, 12)).toHaveText(["Other"]);
  });

  await test.step("a day that is clicked takes a title at once", async () => {
    await day(second, 6).getByRole("button").click();
    await second.page.keyboard.type("Plan\n");
    await expect(chipsOn(first, 6)).toHaveText(["Plan"]);
    await second.press("Escape");
  });

  await test.step("the focus follows a card to another month, and stays behind when the filter takes one", async () => {
    await cardIn(first, "Party").focus();
    await first.press("Alt+ArrowDown", "Alt+ArrowDown", "Alt+ArrowDown");
    await expect(first.page.getByRole("heading", { name: "April 2040" })).toBeVisible();
    await expect(cardIn(first, "Party")).toBeFocused();
    await first.button("Earlier").click();
    await cardIn(first, "Launch").focus();
    await board.edit("Launch", { title: "Liftoff" });
    await expect(day(first, 15).getByRole("button").first()).toBeFocused();
  });

  await first.button("No due date").click();
  await first.drag(cardIn(first, "Draft"), day(first, 7));
  await expect(chipsOn(second, 7)).toHaveText(["Draft"]);
  await expect(first.page.locator(".date-tray .date-chip")).toHaveCount(0);
  await expectNoViolationsInBothThemes(first);
  await first.button("Later").click();
  await expect(first.page.getByRole("heading", { name: "April 2040" })).toBeVisible();
});

test("two people plan on the timeline, whose arrows follow", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Design", "Build", "Undated"] });
  await board.edit("Design", span(8, 12));
  await board.edit("Build", span(15, 20));
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const [first, second] = [await open(owner, pathOf(board, "timeline")), await open(editor, pathOf(board, "timeline"))];
  const arrow = first.page.locator(".timeline-arrows path");
  await expect(rowNames(first)).toHaveText(["Design", "Build"]);

  const params = { path: { id: board.cardId("Build"), blocker_id: board.cardId("Design") } };
  await unwrap(editor.api.PUT("/api/v1/cards/{id}/blockers/{blocker_id}", { params }));
  await expect(arrow).toHaveAttribute("data-state", "open");
  await expect(cardIn(first, "Build")).toHaveAccessibleName(/, blocked, /);

  await test.step("a bar is dragged whole, and by an end", async () => {
    const dayWidth = ((await second.page.locator(".timeline-grid").boundingBox())?.width ?? 0) / 42;
    const bar = cardIn(second, "Design");
    for (const [grip, days] of [
      [bar, 2],
      [second.page.locator('[data-edge="end"]').first(), 3],
    ] as const) {
      const { x, y } = await pointIn(grip);
      await second.lift(grip);
      await second.carryTo({ x: x + days * dayWidth, y });
      await second.drop();
    }
    await expectDates(board, "Design", span(10, 17));
    await expect(arrow).toHaveAttribute("data-state", "conflict");
    await expect(cardIn(first, "Build")).toHaveAccessibleName(/blocked by .*, which ends after this starts/);
  });
  await expectNoViolationsInBothThemes(first);

  await test.step("the keys move it past another, at once, and change each date", async () => {
    const release = await first.hold(`**/cards/${board.cardId("Build")}`);
    await cardIn(first, "Design").focus();
    await first.press("ArrowDown", "Alt+ArrowUp");
    await expect(rowNames(first)).toHaveText(["Build", "Design"]);
    await first.press("Shift+ArrowRight", "Alt+Shift+ArrowRight");
    release();
    await expect(rowNames(second)).toHaveText(["Build", "Design"]);
    await expectDates(board, "Build", span(9, 14));
  });

  await unwrap(editor.api.DELETE("/api/v1/cards/{id}/blockers/{blocker_id}", { params }));
  await expect(arrow).toHaveCount(0);
  await first.page.goto(`${first.page.url()}&q=design&zoom=quarters`);
  await expect(rowNames(first)).toHaveText(["Design"]);
  await board.edit("Undated", { title: "Design more", start_date: "2040-08-01" });
  await expect(rowNames(first)).toHaveText(["Design", "Design more"]);
  await cardIn(first, "Design").focus();
  await board.edit("Design", { title: "Sketch" });
  await expect(cardIn(first, "Design more")).toBeFocused();
});

test("a card is added on the timeline, on a day in sight", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const screen = await open(owner, pathOf(board, "timeline"));
  await screen.button("Add card").click();
  await screen.field("Card title").fill("Launch");
  await screen.press("Enter");
  await expect(cardIn(screen, "Launch")).toHaveAccessibleName(/Mar 12/);
  await expect(screen.toasts()).not.toContainText(board.key);
});

test("a parent's row has the server's forecast, with or without dates", async ({ owner, open }) => {
  const { id, today } = await unwrap(owner.api.POST("/api/v1/boards/sample", { body: {} }));
  const { aging } = await unwrap(owner.api.GET("/api/v1/boards/{id}/flow", byId(id)));
  const [parent_id = 0, childId = 0] = aging.map(({ card_id }) => card_id);
  await unwrap(owner.api.PATCH("/api/v1/cards/{id}", { ...byId(childId), body: { parent_id } }));
  const { key } = await unwrap(
    owner.api.PATCH("/api/v1/cards/{id}", { ...byId(parent_id), body: { due_date: today } }),
  );
  const { odds } = await unwrap(owner.api.GET("/api/v1/cards/{id}/forecast", byId(parent_id)));
  const sure = new Date(odds.find(({ confidence }) => confidence === 85)?.date ?? "");

  const { page } = await open(owner, `/boards/${id}?layout=timeline&zoom=quarters&q=${key}`);
  const shown = sure.toLocaleDateString("en-US", { month: "short", day: "numeric", timeZone: "UTC" });
  await expect(page.locator(".timeline-bar")).toHaveAccessibleName(new RegExp(`85% sure by ${shown}\\b`));
  await expect(page.locator(".timeline-forecast")).toBeVisible();

  const body = { start_date: null, due_date: null };
  await unwrap(owner.api.PATCH("/api/v1/cards/{id}", { ...byId(parent_id), body }));
  const undated = page.getByRole("button", { name: new RegExp(`no dates, blocked, forecast 85% sure by ${shown}\\b`) });
  await expect(undated).toBeVisible();
  await page.reload();
  await expect(undated).toBeVisible();
  await expect(page.locator(".timeline-forecast")).toBeVisible();
});

test("on a phone, a finger moves a card, and a long timeline draws only a part", async ({ owner, account, open }) => {
  const titles = numbered(60, "Task");
  const board = await owner.createBoard({ "To do": ["Launch", ...titles] });
  await board.edit("Launch", { due_date: march(2) });
  const body = { card_ids: titles.map((title) => board.cardId(title)), ...span(12, 16) };
  await unwrap(owner.api.POST("/api/v1/boards/{id}/batch/edit", { ...byId(board.id), body }));

  const screen = await open(owner, pathOf(board, "calendar"), phone);
  const finger = await screen.touch(cardIn(screen, "Launch"));
  await finger.moveTo(await pointIn(day(screen, 4)));
  await expect(day(screen, 4)).toHaveAttribute("data-marked");
  await finger.release();
  await expectDates(board, "Launch", { start_date: null, due_date: march(4) });
  await expectNoViolations(screen);

  const viewer = await account("Viewer");
  await board.addMember(viewer, "viewer");
  const watching = await open(viewer, pathOf(board, "timeline"), phone);
  await expect(cardIn(watching, "Task 1")).toBeInViewport();
  await expect(watching.page.locator(".timeline-edge")).toHaveCount(0);
  await expect(async () => {
    await watching.page.locator(".timeline").evaluate((rows) => rows.scrollTo({ top: rows.scrollHeight }));
    await expect(cardIn(watching, "Task 60")).toBeInViewport({ timeout: 200 });
  }).toPass();
  await expect(cardIn(watching, "Task 1")).toHaveCount(0);
  await cardIn(watching, "Task 60").tap();
  await expect(watching.dialog(`${board.key}-61`)).toBeVisible();
});
