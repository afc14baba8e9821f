import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

test("a checklist is written once, recurs, and is offered for new cards", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [], Done: [] });
  const screen = await open(owner, board.path);
  const { page } = screen;
  const cards = screen.column("To do").locator("[data-card-id]");

  await screen.choose("Board menu", "Automation");
  await page.getByRole("tab", { name: "Recurring" }).click();
  await screen.button("New recurring card").click();
  await screen.field("Name").fill("Checks");
  await screen.field("Card title").fill("Checks for {date}");
  await screen.button("Edit as Markdown").click();
  await page.getByRole("textbox", { name: "Description" }).fill("- [ ] Backups\n- [ ] Disks");
  await page.getByRole("button", { name: /^Priority/ }).click();
  await page.getByRole("menuitemradio", { name: "High" }).click();
  await expectNoViolations(screen);
  await screen.button("Save").click();

  await page.getByRole("button", { name: /^Repeats/ }).click();
  await page.getByRole("menuitemradio", { name: "Monthly" }).click();
  await page.getByLabel("Starts on").fill("2999-01-31");
  const dates = page.getByRole("list", { name: "Next dates" }).getByRole("listitem");
  await expect(dates).toHaveText([/Jan 31, 2999/, /Feb 28, 2999/, /Mar 31, 2999/]);
  await expectNoViolations(screen);
  await screen.loseReply(/\/schedules$/);
  await screen.button("Save").click();
  const schedules = page.getByRole("list", { name: "Recurring cards" }).getByRole("listitem");
  await expect(schedules).toHaveText([/Checks.*Every month on day 31.*in To do\. Next on .*Jan 31, 2999/]);

  await screen.choose("Menu of Checks", "Edit");
  await page.getByRole("button", { name: /^Repeats/ }).click();
  await page.getByRole("menuitemradio", { name: "After the last is finished" }).click();
  await expect(page.getByRole("menu")).toBeHidden();
  await screen.press("Escape");
  await screen.button("Keep editing").click();
  await page.getByLabel("Starts on").fill("2020-01-01");
  await expect(dates).toHaveText([/at once/]);
  const [schedule] = (await unwrap(owner.api.GET("/api/v1/boards/{id}/schedules", byId(board.id)))).schedules;
  await unwrap(owner.api.PATCH("/api/v1/schedules/{id}", { ...byId(schedule?.id ?? 0), body: { every: 3 } }));
  await screen.button("Save").click();
  await expect(schedules).toContainText("3 days after the last was finished");
  await expect(schedules).toContainText("Its last card is not finished yet.");
  await screen.choose("Menu of Checks", "Pause");
  await expect(schedules).toContainText("Paused");
  await screen.button("Close").click();
  await expect(cards).toHaveText([/Checks for \d{4}-\d\d-\d\d.*0\/2/]);

  await screen.column("To do").getByRole("button", { name: "Add card" }).click();
  await screen.button("Template: No template").click();
  await page.getByRole("menuitemradio", { name: "Checks" }).click();
  await expect(screen.field("Card title")).toHaveValue(/^Checks for \d{4}/);
  await expect(screen.field("Card title")).toBeFocused();
  await screen.press("Enter");
  await expect(cards).toHaveText([/Checks for \d{4}.*0\/2/, /Checks for \d{4}.*High.*0\/2/]);
});

test("a card, a column and a board are duplicated, and a template starts a board", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Launch"], Done: [] });
  const screen = await open(owner, board.path);
  const { page } = screen;

  await screen.card("Launch").click();
  await screen.button("Duplicate card").click();
  await screen.loseReply(/\/copy$/);
  await screen.button("Duplicate").click();
  await expect(page).toHaveURL(/card=\w+-2/);
  await expect(screen.dialog(/-2$/).getByRole("textbox", { name: "Title" })).toHaveValue("Launch (copy)");
  await screen.button("Save as template").click();
  await expect(page.getByText("Saved as a template")).toBeVisible();
  await screen.button("Close").click();

  await screen.choose("Menu of To do", "Duplicate column");
  await screen.field("Name").fill("Next");
  await page.getByRole("checkbox", { name: "With its cards" }).check();
  await expectNoViolations(screen);
  await screen.button("Duplicate").click();
  await expect(screen.titles("Next")).toHaveText(["Launch", "Launch (copy)"]);

  await screen.choose("Board menu", "Duplicate board");
  await screen.field("Name").fill("Launch plan");
  await page.getByRole("checkbox", { name: "With its cards" }).check();
  await screen.button("Duplicate").click();
  await expect(page.getByRole("heading", { name: "Launch plan", level: 1 })).toBeVisible();
  await screen.choose("Board menu", "Settings");
  await page.getByRole("checkbox", { name: "Offer as a template" }).check();
  await screen.button("Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  for (const [start, column, count] of [
    ["Launch plan", "Next", 2],
    ["Hiring", "Interviewing", 0],
  ] as const) {
    await page.getByRole("link", { name: "All boards" }).click();
    await screen.button("New board").click();
    await screen.field("Name").fill(`From ${start}`);
    await screen.button("Start from: Basic").click();
    await page.getByRole("menuitemradio", { name: start }).click();
    await screen.button("Create board").click();
    await expect(page.getByRole("heading", { name: column })).toBeVisible();
    await expect(screen.titles(column)).toHaveCount(count);
  }
});
