import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";

test("cards chosen with modifiers are assigned, dragged and archived, each in one request", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["A1", "A2", "A3", "A4", "A5"], Doing: ["B1"], Done: ["C1"] });
  await board.assign("A2", owner);
  const [screen, other] = [await open(owner, board.path), await open(owner, board.path)];
  const requests = screen.recordRequests();

  await screen.card("A2").click({ modifiers: ["ControlOrMeta"] });
  await screen.card("A5").click({ modifiers: ["Shift"] });
  await screen.card("A4").click({ modifiers: ["Shift"] });
  await screen.card("B1").click({ modifiers: ["ControlOrMeta"] });
  const chosen = ["A2", "A3", "A4", "B1"];
  await expect(screen.selectedCards()).toHaveText(chosen);

  await screen.button("Assignees").click();
  await screen.page.getByRole("option", { name: "Owner 1 of 4" }).click();
  for (const title of chosen) {
    await expect.poll(async () => (await board.card(title)).assignee_ids).toEqual([owner.user.id]);
  }
  await screen.press("Escape");

  await screen.dragBefore("A3", "C1");
  await expect(other.titles("Done")).toHaveText([...chosen, "C1"]);
  await screen.button("Archive selected").click();
  await expect(other.titles("Done")).toHaveText(["C1"]);
  await expect(screen.count("Done")).toHaveText("1");
  await expect(screen.page.getByRole("region", { name: "Selection" })).toBeHidden();
  expect(requests.filter((request) => request.startsWith("POST"))).toEqual(
    ["tag", "move", "archive"].map((verb) => `POST /boards/${board.id}/batch/${verb}`),
  );
});

test("a selection by keys moves as a block, or not at all", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["A1", "A2", "A3", "A4"], Doing: [] });
  const limit = { ...byId(board.columnId("Doing")), body: { wip_limit: 2, wip_mode: "hard" as const } };
  await unwrap(owner.api.PATCH("/api/v1/columns/{id}", limit));
  const screen = await open(owner, board.path);
  await expect(screen.card("A1")).toBeVisible();

  await screen.press("j", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp", "Alt+ArrowDown");
  await expect(screen.selectedCards()).toHaveText(["A1", "A2"]);
  await expect.poll(() => board.titles("To do")).toEqual(["A3", "A1", "A2", "A4"]);

  await screen.press("ControlOrMeta+a", "x", "Alt+ArrowRight");
  await expect(screen.toasts()).toContainText("3 cards were not moved");
  await expect(screen.titles("To do")).toHaveText(["A3", "A1", "A2", "A4"]);
  expect(await board.titles("Doing")).toEqual([]);
  await screen.press("Escape");
  await expect(screen.selectedCards()).toHaveCount(0);
});

test("a selection outlasts a lane that is put away, but not a change of filter", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma", "Delta"] });
  await board.assign("Alpha", owner);
  const screen = await open(owner, `${board.path}?lanes=assignee`);

  for (const title of ["Alpha", "Beta"]) await screen.card(title).click({ modifiers: ["ControlOrMeta"] });
  await screen.page.getByRole("group", { name: "Owner" }).getByRole("button", { expanded: true }).click();
  await expect(screen.card("Alpha")).toBeHidden();
  await screen.button("Archive selected").click();
  await expect.poll(() => board.titles("To do")).toEqual(["Gamma", "Delta"]);

  await screen.card("Gamma").click({ modifiers: ["ControlOrMeta"] });
  await screen.press("f");
  await screen.page.keyboard.type("gam");
  await expect(screen.card("Delta")).toBeHidden();
  await expect(screen.page.getByRole("region", { name: "Selection" })).toBeHidden();
});

test("on a phone, a long press starts a selection and taps extend it, in either theme", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Done: [] });
  const screen = await open(owner, board.path, phone);

  await (await screen.touch(screen.card("Alpha"))).release();
  await expect(screen.selectedCards()).toHaveText(["Alpha"]);
  // For a moment after a drag, clicks are swallowed.
  await expect(async () => {
    await screen.card("Gamma").tap();
    await expect(screen.selectedCards()).toHaveText(["Alpha", "Gamma"], { timeout: 2_000 });
  }).toPass();
  await expect(screen.page.getByRole("region", { name: "Selection" })).toBeInViewport({ ratio: 1 });
  await expectNoViolationsInBothThemes(screen);

  await screen.button("Move to").tap();
  await expect(screen.page.getByRole("option", { name: "Done" })).toBeVisible();
  await expectNoViolationsInBothThemes(screen);
  await screen.page.getByRole("option", { name: "Done" }).tap();
  await expect.poll(() => board.titles("Done")).toEqual(["Alpha", "Gamma"]);
  await expectNoViolationsInBothThemes(screen);

  await screen.button("Clear the selection").tap();
  await screen.button("Select cards").tap();
  await screen.card("Beta").tap();
  await expect(screen.selectedCards()).toHaveText(["Beta"]);
});
