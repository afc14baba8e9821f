import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { boardWithKinds, daysAfter, openCard, pick } from "./harness/card";

test("labels are created, renamed, recoloured and deleted from a card, on every screen", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const [screen, watcher] = [await openCard(open, owner, board, "Alpha"), await open(owner, board.path)];
  const { keyboard } = screen.page;
  const chips = watcher.card("Alpha").locator(".label-chip");

  await screen.button("Add labels").click();
  await keyboard.type("Bug");
  await keyboard.press("Enter");
  await expect(chips).toHaveText(["Bug"]);
  await keyboard.type("Café");
  await keyboard.press("Enter");
  await expect(chips).toHaveText(["Bug", "Café"]);
  await keyboard.type("cafe");
  await keyboard.press("Enter");
  await expect(chips).toHaveText(["Bug"]);

  await screen.button("Edit labels").click();
  await screen.field("Name of Bug").fill("Café");
  await keyboard.press("Enter");
  await expect(screen.toasts()).toContainText("The label was not renamed");
  await expect(screen.field("Name of Bug")).toHaveValue("Café");
  await screen.field("Name of Bug").fill("Defect");
  await keyboard.press("Enter");
  await screen.choose(/^Colour of Defect/, "Pink");
  await expect(chips).toHaveText(["Defect"]);
  await expect(chips).toHaveAttribute("data-color", "pink");

  await screen.button("Delete Defect").click();
  await screen.button("Delete label").click();
  await expect(chips).toHaveCount(0);
});

test("an assignee shows at once, and a refusal takes back only that one", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const screen = await openCard(open, owner, board, "Alpha");
  const release = await screen.hold(`**/assignees/${owner.user.id}`);
  await screen.refuse(`**/assignees/${editor.user.id}`);

  await screen.button("Assign").click();
  for (const key of ["Enter", "ArrowDown", "Enter"]) await screen.page.keyboard.press(key);
  const ticked = screen.page.getByRole("option", { selected: true });
  await expect(ticked).toHaveCount(2);
  release();
  await expect(screen.toasts()).toContainText("The assignees were not changed");
  await expect(ticked).toHaveText([/^Owner/]);
  expect((await board.card("Alpha")).assignee_ids).toEqual([owner.user.id]);

  await screen.page.keyboard.press("Escape");
  await screen.button("Retry").click();
  await expect(screen.card("Alpha").getByTitle("Assigned to Owner, Second Editor")).toBeVisible();
});

test("12 March set in Chicago is 12 March in Auckland", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.edit("Alpha", { due_date: "2099-03-01" });
  const chicago = await openCard(open, owner, board, "Alpha", { timezoneId: "America/Chicago" });
  const auckland = await openCard(open, owner, board, "Alpha", { timezoneId: "Pacific/Auckland" });

  await chicago.button(/^Due date/).click();
  await chicago.button(/March 12, 2099/).click();
  for (const screen of [chicago, auckland]) {
    await expect(screen.button(/^Due date/)).toHaveText("Mar 12, 2099");
    await expect(screen.card("Alpha")).toContainText("Mar 12, 2099");
  }
  expect((await board.card("Alpha")).due_date).toBe("2099-03-12");

  await auckland.button(/^Due date/).press("Enter");
  await expect(auckland.button(/March 12, 2099/)).toBeFocused();
  for (const key of ["ArrowDown", "Enter"]) await auckland.page.keyboard.press(key);
  await expect(chicago.button(/^Due date/)).toHaveText("Mar 19, 2099");

  await auckland.button(/^Due date/).click();
  await auckland.page.getByLabel("Date", { exact: true }).fill("2099-12-31");
  await auckland.button("Set").click();
  await expect(chicago.button(/^Due date/)).toHaveText("Dec 31, 2099");
  await auckland.button(/^Due date/).click();
  await auckland.button("Remove the date").click();
  await expect(chicago.button("Set a due date")).toBeVisible();
});

test("a date is late, today or soon by the board's day, until its card is finished", async ({ owner, open }) => {
  const offsets = { Late: -1, Now: 0, Near: 3, Far: 4, Closed: -1 };
  const board = await boardWithKinds(owner, Object.keys(offsets));
  const body = { time_zone: "Pacific/Kiritimati" };
  const { today } = await unwrap(owner.api.PATCH("/api/v1/boards/{id}", { ...byId(board.id), body }));
  for (const [title, days] of Object.entries(offsets)) await board.edit(title, { due_date: daysAfter(today, days) });
  await board.move("Closed", "Done");

  // These two zones are 25 hours apart, so they never share a date.
  const screen = await open(owner, board.path, { timezoneId: "Pacific/Pago_Pago" });
  const said = { Late: /^Overdue/, Now: /^Due today/, Near: /^Due soon/, Far: /^Due [A-Z]/, Closed: /^Due [A-Z]/ };
  for (const [title, words] of Object.entries(said)) {
    await expect(screen.card(title).locator(".fact")).toHaveAccessibleName(words);
  }
});

test("estimates and blocks reach the face, and history tells each change", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Epic"], Doing: [] });
  const screen = await openCard(open, owner, board, "Alpha");
  const face = screen.card("Alpha");
  const enter = async (field: string, text: string) => {
    await screen.field(field).fill(text);
    await screen.field(field).press("Enter");
  };

  await enter("Estimate", "1,000");
  await expect(screen.toasts()).toContainText("at most two decimals");
  await enter("Estimate", "2,5");
  await expect(face.getByTitle("Estimate: 2.5")).toBeVisible();
  await enter("Estimate", "0");
  await expect(face.getByTitle("Estimate: 0")).toBeVisible();

  await screen.button("Mark as blocked").click();
  await screen.page.keyboard.type("No budget");
  await screen.page.reload();
  await screen.button("Mark as blocked").click();
  await screen.button("Block").click();
  await expect(face.getByTitle("Blocked: No budget")).toBeVisible();

  await screen.page.getByRole("tab", { name: "History" }).click();
  await pick(screen, "Set a parent", "Epic");
  await expect(face.locator(".card-face-parent")).toHaveText("Epic");
  await board.move("Alpha", "Doing");
  await board.edit("Alpha", { description: "- [x] One\n- [ ] Two" });
  await expect(face.getByTitle("1 of 2 tasks done")).toBeVisible();
  await expect(screen.page.locator(".card-history p")).toHaveText([
    "Owner edited the description",
    "Owner moved it from To do to Doing",
    "Owner set the parent to Epic",
    "Owner set the reason for the block to No budget",
    "Owner marked it as blocked",
    "Owner changed the estimate from 2.5 to 0",
    "Owner set the estimate to 2.5",
    "Owner created it in To do",
  ]);

  await screen.button("Unblock").click();
  await expect(face).not.toContainText("Blocked");
  // The button that had the focus is gone, and the keys still work.
  await screen.page.keyboard.press("Escape");
  await expect(screen.page.getByRole("dialog")).toBeHidden();

  await face.click();
  await screen.field("Estimate").fill("8");
  await screen.page.mouse.click(5, 5);
  await expect(face.getByTitle("Estimate: 8")).toBeVisible();
});

test("history marks where an import lacked part of it", async ({ owner, open }) => {
  const lists = ["One", "Two", "Three"].map((name, pos) => ({ id: `65a00000000000000000001${pos}`, name, pos }));
  const card = { id: "65a000000000000000000021", idShort: 1, idList: lists[2]?.id, name: "Alpha", pos: 1 };
  const data = { card, listBefore: lists[0], listAfter: lists[1] };
  const actions = [{ id: "65b000000000000000000031", type: "updateCard", date: "2024-02-01T09:00:00Z", data }];
  const file = JSON.stringify({ id: "65a000000000000000000001", name: "Imported", lists, cards: [card], actions });
  const { board_id } = await unwrap(owner.api.POST("/api/v1/imports", { body: file, bodySerializer: () => file }));

  const screen = await open(owner, `/boards/${board_id}`);
  await screen.card("Alpha").click();
  await screen.page.getByRole("tab", { name: "History" }).click();
  await expect(screen.page.locator(".card-history > li")).toContainText([
    "Someone moved it to Three",
    "The import did not say what happened just before this.",
    "Someone moved it from One to Two",
  ]);
});
