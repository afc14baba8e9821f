import { expect, phone, test } from "./harness";
import { expectNoViolations } from "./harness/axe";
import { openCard } from "./harness/card";

test("a field edited in place is saved by every way of leaving it, or else kept", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, `${board.path}?q=alpha`);
  const { page } = screen;
  const estimate = screen.field("Estimate");
  const url = `**/cards/${board.cardId("Alpha")}`;
  async function leaveWith(typed: string, leave: () => Promise<unknown>) {
    await screen.card("Alpha").click();
    await estimate.fill(typed);
    await leave();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  const shown = (value: number) => expect(screen.card("Alpha").getByTitle(`Estimate: ${value}`)).toBeVisible();

  await leaveWith("1", () => page.goBack());
  await shown(1);
  await leaveWith("2", () => page.mouse.click(5, 5));
  await shown(2);

  // On a slow network the card closes at once, and the save follows.
  let release = () => {};
  await leaveWith("3", async () => {
    release = await screen.hold(url);
    await screen.press("Escape");
  });
  release();
  await shown(3);

  await leaveWith("4", async () => {
    await screen.loseReply(url);
    await screen.button("Close").click();
  });
  await shown(4);

  // What cannot be saved is explained and kept, across a reload too, and a visit alone does not send it.
  await leaveWith("5 days", () => screen.press("Escape"));
  await expect(screen.toasts()).toContainText("An estimate is a number");
  await expect(screen.button("Retry")).toHaveCount(0);
  await screen.card("Alpha").click();
  await expect(estimate).toHaveValue("5 days");
  await estimate.press("Enter");
  await expect(estimate).toHaveAccessibleDescription(/An estimate is a number/);
  await estimate.fill("5");
  await expect(screen.toasts()).not.toContainText("An estimate is a number");
  await page.reload();
  await expect(estimate).toHaveValue("5");
  await expect(estimate).toHaveAttribute("title", /Not saved yet/);
  await estimate.press("Enter");
  await shown(5);

  await screen.button("Set a due date").click();
  await page.getByLabel("Date", { exact: true }).fill("2031-05-06");
  await screen.press("Escape");
  await expect.poll(() => board.card("Alpha")).toMatchObject({ due_date: "2031-05-06" });
  const date = page.getByLabel("Date", { exact: true });
  await screen.button(/^Due date/).click();
  await date.fill("2031-07-08");
  await page.reload();
  await screen.button(/^Due date/).click();
  await expect(date).toHaveValue("2031-07-08");
  await screen.button("Set").click();
  await expect.poll(() => board.card("Alpha")).toMatchObject({ due_date: "2031-07-08" });
  await screen.button("Close").click();

  await screen.choose("Board menu", "Rename board");
  await screen.field("Board name").fill("Plans");
  await screen.press("Escape");
  await expect(page.getByRole("heading", { name: "Plans", level: 1 })).toBeVisible();

  // A name for something new is not acted on, only kept.
  await screen.button("Add column").click();
  await screen.field("Column name").fill("Revi");
  await screen.press("Escape");
  await screen.button("Add column").click();
  await expect(screen.field("Column name")).toHaveValue("Revi");
  await expect(screen.columnNames()).toHaveText(["To do"]);
  await expect(screen.titles("To do")).toHaveText(["Alpha"]);
});

test("a dialog asks before it drops input, and Back never reopens a closed card", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, "/inbox");
  const { page } = screen;
  await page.getByRole("link", { name: "All boards" }).click();
  await screen.button("New board").dblclick();
  const name = screen.field("Name");
  await name.fill("   ");
  await name.press("Enter");
  await expect(name).toHaveAccessibleDescription("The name cannot be blank.");
  await name.fill("x".repeat(201));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await name.press("Enter");
  await expect(name).toHaveAccessibleDescription("The name can have at most 200 characters.");
  await expectNoViolations(screen);

  await name.fill("Launch");
  await page.mouse.click(5, 5);
  for (const leave of [() => screen.press("Escape"), () => screen.button("Close").click(), () => back()]) {
    await leave();
    await screen.button("Keep editing").click();
    await expect(name).toHaveValue("Launch");
  }
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await back();
  await expect(screen.button("Discard")).toBeVisible();
  await back();
  await expect(screen.button("Discard")).toBeHidden();
  await back();
  await screen.button("Discard").click();
  await expect(screen.button("New board")).toBeFocused();
  await page.goBack();
  await expect(page).toHaveURL(/inbox$/);

  await page.getByRole("link", { name: "Roadmap" }).click();
  await screen.card("Alpha").dblclick();
  await expect(screen.field("Title")).toHaveValue("Alpha");
  await screen.button(/^Move to/).click();
  await expect(screen.dialog("Move to another board")).toBeVisible();
  await back();
  await expect(screen.dialog("Move to another board")).toBeHidden();
  await expect(screen.button(/^Move to/)).toBeFocused();
  await screen.press("Escape", "Escape");
  await expect(page).toHaveURL(new RegExp(`${board.path}$`));
  await page.goBack();
  await expect(page).toHaveURL(/inbox$/);

  /** Resolves once the app has caught it, and returned to its entry in the history. */
  async function back() {
    const url = page.url();
    await page.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener("popstate", resolve, { once: true });
          history.back();
        }),
    );
    await expect(page).toHaveURL(url);
  }
});

test("a secret stays until it is dismissed on purpose", async ({ admin, open }) => {
  const screen = await open(admin, "/tokens");
  const { page } = screen;
  await screen.button("New token").click();
  await screen.field("Name").fill("Backups");
  const release = await screen.hold("**/api/v1/tokens");
  await screen.button("Create token").dblclick();
  await screen.press("Escape");
  release();
  const token = screen.field("API token");
  await expect(token).toBeFocused();
  await page.mouse.click(5, 5);
  await screen.press("Escape");
  await screen.button("Go back").click();
  await expect(token).toBeFocused();
  await screen.press("ControlOrMeta+c");
  await page.mouse.click(5, 5);
  await expect(token).toBeVisible();
  await screen.press("Escape");
  await expect(token).toBeHidden();
  await expect(screen.button("Revoke Backups")).toHaveCount(1);

  // Here the answer comes between the two clicks, and the second lands on whatever is there by then.
  await page.getByRole("link", { name: "Admin" }).click();
  await screen.button("New invitation").click();
  await screen.button("Create link").click();
  await screen.button("Done").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(screen.field("Invitation link")).toBeVisible();
  await screen.button("Done").click();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("on a small phone the due date's popup is whole", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.edit("Alpha", { due_date: "2031-03-01" });
  const screen = await openCard(open, owner, board, "Alpha", { ...phone, viewport: { width: 375, height: 667 } });
  await screen.button(/^Due date/).tap();
  for (const name of ["Set", "Remove the date"]) await expect(screen.button(name)).toBeInViewport({ ratio: 1 });
  await screen.page.touchscreen.tap(5, 5);
  await expect(screen.button("Set")).toBeHidden();
  await expect(screen.field("Title")).toBeVisible();
});

test("without field-sizing or Map.groupBy, titles are whole and the palette works", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`, {
    async prepare({ page }) {
      await page.addInitScript(() => {
        Reflect.deleteProperty(Map, "groupBy");
        CSS.supports = () => false;
        const sheet = new CSSStyleSheet();
        sheet.replaceSync("textarea { field-sizing: fixed !important }");
        document.adoptedStyleSheets = [sheet];
      });
    },
  });
  const title = screen.field("Title");
  const size = () =>
    title.evaluate((area) => ({ height: area.clientHeight, cut: area.scrollHeight - area.clientHeight }));
  const oneLine = await size();
  await board.edit("Alpha", { title: "A long title ".repeat(20).trim() });
  await expect(title).toHaveValue(/long/);
  await expect.poll(async () => (await size()).cut).toBe(0);
  expect((await size()).height).toBeGreaterThan(2 * oneLine.height);
  await title.fill("Short");
  expect(await size()).toEqual(oneLine);

  await screen.button("Close").focus(); // after a mere blur, the dialog would put the focus back in the title
  await screen.press("ControlOrMeta+k");
  await expect(screen.page.getByRole("option", { name: "Go to the inbox" })).toBeVisible();
});

test("a double click on a card presses nothing in the dialog that it opens", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, board.path);
  const { mouse } = screen.page;
  await screen.card("Alpha").click();
  await screen.button("Archive card").hover();
  const requests = screen.recordRequests();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });

  await screen.button("Duplicate card").click();
  await expect(screen.dialog("Duplicate card")).toBeVisible();
  expect(requests.filter((request) => request.includes("archive"))).toEqual([]);
});
