import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { type Account, byId } from "./harness/account";
import { expectNoViolations, expectNoViolationsInBothThemes } from "./harness/axe";
import { boardWithKinds, comment, daysAfter, openCard } from "./harness/card";

const colors = ["gray", "red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"] as const;
const epic = "Move billing to the new ledger";

/** A card with one of everything. */
async function fullBoard(owner: Account, member: Account) {
  const children = [
    "Backfill last year’s invoices and reconcile them",
    "Write the schema",
    "Keep the old export",
  ] as const;
  const board = await boardWithKinds(owner, ["Payments", epic, ...children, "Check the totals"]);
  const { today } = await unwrap(owner.api.GET("/api/v1/boards/{id}", byId(board.id)));
  await board.addMember(member, "viewer");
  for (const [index, color] of colors.entries()) {
    const body = { name: color, color };
    const label = await unwrap(owner.api.POST("/api/v1/boards/{id}/labels", { ...byId(board.id), body }));
    const card_ids = [epic, children[index % 3] ?? ""].map((title) => board.cardId(title));
    for (const id of card_ids) {
      const params = { path: { id, label_id: label.id } };
      await unwrap(owner.api.PUT("/api/v1/cards/{id}/labels/{label_id}", { params }));
    }
  }
  for (const { user } of [owner, member]) {
    const params = { path: { id: board.cardId(epic), user_id: user.id } };
    await unwrap(owner.api.PUT("/api/v1/cards/{id}/assignees/{user_id}", { params }));
  }
  await board.edit(epic, {
    parent_id: board.cardId("Payments"),
    description: "One ledger for every currency.\n\n- [x] Agree the plan\n- [ ] Tell support",
    due_date: today,
    estimate: 13,
    blocked_reason: "Waiting for the auditors",
  });
  for (const title of children) await board.edit(title, { parent_id: board.cardId(epic), estimate: 3 });
  await board.edit(children[0], { due_date: daysAfter(today, -9), share: 50 });
  await board.edit("Check the totals", { parent_id: board.cardId(children[0]), due_date: daysAfter(today, 1) });
  await board.move(children[1], "Done");
  await board.move(children[2], "Dropped");
  await comment(owner, board.cardId(epic), `@${member.user.handle} could you check the **rounding**?`);
  return board;
}

test("a full card has no axe violations in either theme", async ({ owner, account, open }) => {
  const board = await fullBoard(owner, await account("Viewer"));
  const screen = await open(owner, board.path);
  const { page } = screen;
  await expect(screen.card(epic)).toContainText("Payments");
  await expectNoViolationsInBothThemes(screen);

  await screen.card(epic).click();
  await screen.button(/^Children of Backfill/).click();
  await expect(page.getByRole("link", { name: "Check the totals" })).toBeVisible();
  await expect(page.locator("mark")).toBeVisible();
  await expectNoViolationsInBothThemes(screen);

  await page.getByRole("tab", { name: "History" }).click();
  for (const name of ["Assignees", "Due date", "Blocked", "Parent", "Labels"]) {
    await screen.button(new RegExp(`^${name}:`)).click();
    const popup = page.getByRole("dialog", { name, exact: true });
    await expect(popup).toBeVisible();
    if (name === "Parent") {
      await page.keyboard.type("the");
      await expect(page.getByRole("option").first()).toBeVisible();
    }
    await expectNoViolationsInBothThemes(screen);
    await (name === "Labels" ? screen.button("Edit labels").click() : page.keyboard.press("Escape"));
    await expect(popup).toBeHidden();
  }
  await expect(screen.field("Name of teal")).toBeVisible();
  await expectNoViolationsInBothThemes(screen);
});

test("a full card fits a phone, and offers a viewer nothing to edit", async ({ owner, account, open }) => {
  const viewer = await account("Viewer");
  const board = await fullBoard(owner, viewer);

  const editing = await openCard(open, owner, board, epic, phone);
  await expect(editing.field("Share of Write the schema")).toBeVisible();
  const overflow = await editing.page.locator(".dialog-body").evaluate((body) => body.scrollWidth - body.clientWidth);
  expect(overflow).toBe(0);
  await editing.button("Write a comment…").tap();
  await expect(editing.field("New comment")).toBeFocused();
  await expectNoViolations(editing);

  const dialog = (await openCard(open, viewer, board, epic, phone)).page.getByRole("dialog");
  for (const text of ["Waiting for the auditors", "Write the schema", "rounding", "teal"]) {
    await expect(dialog).toContainText(text);
  }
  await expect(dialog.getByRole("textbox")).toHaveCount(0);
  await expect(
    dialog.getByRole("button", { name: /Assign|label|date|block|parent|Detach|Add|Attach|comment/i }),
  ).toHaveCount(0);
});
