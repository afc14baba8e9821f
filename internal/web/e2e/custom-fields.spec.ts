import { expect, test } from "./harness";
import { openCard, pick } from "./harness/card";

test("two people plan a card with a priority, a start date and custom fields", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const [first, second] = [await openCard(open, owner, board, "Alpha"), await openCard(open, editor, board, "Alpha")];
  const face = second.card("Alpha");

  await first.choose("Set a priority", "High");
  await expect(second.button("Priority: High")).toBeVisible();

  await first.button("Edit the board’s fields").click();
  for (const [name, type] of [
    ["Severity", "Select"],
    ["Cost", "Number"],
    ["Spec", "URL"],
  ] as const) {
    await first.field("Name of a new field").fill(name);
    await first.choose(/^Type/, type);
    await first.button("Add field").click();
    await expect(first.field("Name of a new field")).toHaveValue("");
    await expect(first.field("Name of a new field")).toBeFocused();
  }
  const release = await first.hold("**/options");
  await first.field("Add an option to Severity").pressSequentially("Minor\nMajor\nFatal\n");
  release();
  await expect(first.field("Name of Fatal")).toBeVisible();
  await expect(first.page.getByRole("list", { name: "Options of Severity" }).getByRole("button")).toHaveCount(3);
  await first.button("Show Severity on the board").click();
  await expect(first.button("Show Severity on the board")).toHaveAttribute("aria-pressed", "true");
  await first.press("Escape");

  await expect(first.field("Cost")).toBeHidden();
  await first.button("Show empty fields").click();
  await first.field("Cost").fill("much");
  await first.press("Enter");
  await expect(first.toasts()).toContainText("“Cost” takes a number");
  await first.field("Cost").fill("12,5");

  await second.button("Show empty fields").click();
  await pick(second, "Choose Severity", "Major");
  await second.field("Spec").fill("javascript:alert(1)");
  await second.press("Enter");
  await expect(second.toasts()).toContainText("“Spec” takes an address");
  await second.field("Spec").fill("example.com/spec");
  await second.press("Enter");
  await expect(first.page.getByRole("link", { name: "Open Spec" })).toHaveAttribute("href", "https://example.com/spec");
  await first.press("Enter");
  await expect(second.field("Cost")).toHaveValue("12.5");
  await expect(first.button("Severity: Major")).toBeVisible();
  await first.button("Set a start date").click();
  await first.page.getByRole("button", { name: "Tomorrow", exact: true }).click();
  await expect(second.button(/^Start date: /)).toBeVisible();
  await second.page.getByRole("tab", { name: "History" }).click();
  await expect(second.page.getByText("Owner set the field “Cost” to 12.5")).toBeVisible();

  await first.button("Close").click();
  await first.choose("Board menu", "Fields");
  await first.button("Remove Major").click();
  await expect(first.page.getByText("“Major” will be taken off 1 card.")).toBeVisible();
  await first.button("Remove option").click();
  await expect(second.button("Choose Severity")).toBeVisible();
  await second.button("Close").click();
  await expect(face).toContainText("High");
  await expect(face).not.toContainText("Major");
  await first.button("Restore Major").click();
  await expect(face).toContainText("Severity Major");
});
