import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

test("an editor builds a rule, sees it act and be refused, and mends it", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Ship it", "Test it"], Doing: [], Done: [] });
  const editor = await account("Editor");
  await board.addMember(editor, "editor");
  const done = byId(board.columnId("Done"));
  await owner.api.PATCH("/api/v1/columns/{id}", { ...done, body: { wip_limit: 1, wip_mode: "hard" } });
  const screen = await open(editor, board.path);
  const { page } = screen;
  const pick = async (within: string, menu: RegExp, option: string) => {
    await page.getByRole("group", { name: within }).getByRole("button", { name: menu }).click();
    await page.getByRole("menuitemradio", { name: option, exact: true }).click();
  };

  await screen.choose("Board menu", "Automation");
  await screen.button("New rule").click();
  await pick("When", /^Column/, "Doing");
  await screen.press("Escape");
  await screen.button("Keep editing").click();
  await screen.field("Comment").fill("Removed again");
  await screen.button("Add an action").click();
  await pick("Action 2", /^Action/, "move it to");
  await pick("Action 2", /^Column/, "Done");
  await screen.button("Add an action").click();
  await page.getByRole("group", { name: "Action 3" }).getByRole("textbox").fill("Skipping review.");
  await screen.button("Remove action").first().click();
  const sentence = "When a card moves to Doing, move it to Done and add a comment";
  await expect(screen.field("Name")).toHaveAttribute("placeholder", sentence);
  await screen.field("Name").fill("Fast lane");
  await expectNoViolations(screen);
  await screen.loseReply(/\/rules$/);
  await screen.button("Add rule").click();
  const rules = page.getByRole("list", { name: "Rules", exact: true }).getByRole("listitem");
  await expect(rules).toHaveText([new RegExp(sentence)]);

  await board.move("Ship it", "Doing");
  await board.move("Test it", "Doing");
  await expect(rules).toContainText("Its last run was refused. “Done” is full");
  await expectNoViolations(screen);
  await screen.button("Log of Fast lane").click();
  const log = page.getByRole("dialog", { name: "Log of Fast lane" });
  await expect(log.getByRole("listitem")).toHaveText([/Test it.*is full/, /Ship it/]);
  await log.getByRole("button", { name: /Ship it/ }).click();
  await expect(page.getByText("Skipping review.")).toBeVisible();
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("tabpanel", { name: "History" })).toContainText("Rule “Fast lane” moved");
  await page.goBack();
  await log.getByRole("button", { name: "Close" }).click();

  await owner.api.POST("/api/v1/columns/{id}/archive", done);
  await expect(rules).toContainText("names a column that this board does not have");
  await screen.choose("Menu of Fast lane", "Edit");
  await pick("Action 1", /^Column: \(gone\)/, "To do");
  const [rule] = (await unwrap(owner.api.GET("/api/v1/boards/{id}/rules", byId(board.id)))).rules;
  await unwrap(owner.api.PATCH("/api/v1/rules/{id}", { ...byId(rule?.id ?? 0), body: { name: "Slow lane" } }));
  await screen.button("Save").click();
  await expect(rules).toHaveText([/Slow lane.*move it to To do/]);
  await expect(rules).not.toContainText("does not have");

  await board.addMember(editor, "viewer");
  await expect(rules).toContainText("Editor, whose rights it used, can no longer edit the board.");
  await expect(screen.dialog("Automation").getByRole("button")).toHaveText(["Close", "Log"]);
});

test("common rules take a click, unless they would change cards at once", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Late", "Later", "Minor"], Doing: [], Done: [] });
  await owner.api.PATCH("/api/v1/columns/{id}", { ...byId(board.columnId("Done")), body: { kind: "done" } });
  const body = { name: "Cost", type: "number" } as const;
  const { id: cost } = await unwrap(owner.api.POST("/api/v1/boards/{id}/fields", { ...byId(board.id), body }));
  await board.edit("Late", { due_date: "2020-01-01" });
  await board.edit("Later", { due_date: "2020-01-01", fields: { [cost]: 12 } });
  await board.edit("Minor", { due_date: "2020-01-01", fields: { [cost]: 12 }, priority: "low" });
  const screen = await open(owner, `${board.path}?panel=automation`, phone);
  const { page } = screen;
  const rules = page.getByRole("list", { name: "Rules", exact: true }).getByRole("listitem");

  await screen.button("Add: Archive finished cards after 14 days").dblclick();
  await expect(rules).toHaveText([/When a card sits in Done for 14 days, archive it/]);
  await expect(screen.button("Add: Archive finished cards after 14 days")).toBeHidden();

  await screen.button("Add: Make a card urgent when it falls due").click();
  await expect(page.getByText("It will run on 3 cards at once.")).toBeVisible();
  await screen.choose("Add a condition", "Priority");
  await screen.button("Choose").click();
  await page.getByRole("option", { name: "Low" }).click();
  await screen.press("Escape");
  await screen.button("Test: is").click();
  await page.getByRole("menuitemradio", { name: "is not" }).click();
  await expect(page.getByText("It will run on 2 cards at once.")).toBeVisible();
  await screen.choose("Add a condition", "Cost");
  await page.getByRole("spinbutton", { name: "From" }).fill("10");
  await expect(page.getByText("It will run on 1 card at once.")).toBeVisible();
  await expectNoViolations(screen);
  await screen.button("Add rule").click();
  await expect.poll(async () => (await board.card("Later")).priority).toBe("urgent");
  expect((await board.card("Late")).priority).toBeNull();

  const menu = "Menu of Make a card urgent when it falls due";
  await screen.choose(menu, "Pause");
  await expect(rules.last()).toContainText("Paused");
  await board.edit("Later", { due_date: "2020-01-02" });
  await screen.choose(menu, "Resume");
  await expect(page.getByText("It will run on 1 card at once.")).toBeVisible();
  await screen.button("Cancel").click();
  await screen.choose(menu, "Delete");
  await screen.button("Delete rule").click();
  await expect(rules).toHaveCount(1);
});
