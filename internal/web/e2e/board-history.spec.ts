import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { type Account, byId, type TestBoard } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

async function addLabel({ api }: Account, board: TestBoard, name: string, card?: string) {
  const label = await unwrap(api.POST("/api/v1/boards/{id}/labels", { ...byId(board.id), body: { name } }));
  if (card) {
    const params = { path: { id: board.cardId(card), label_id: label.id } };
    await unwrap(api.PUT("/api/v1/cards/{id}/labels/{label_id}", { params }));
  }
  return label.id;
}

test("an editor is told what a move loses, and the owner restores what was taken", async ({ owner, account, open }) => {
  const editor = await account("Editor");
  const board = await owner.createBoard({ "To do": ["Fix login", "Fix search", "Other"] });
  await board.addMember(editor, "editor");
  const own = await editor.createBoard({ Inbox: [] }, "Private");
  const bug = await addLabel(owner, board, "Bug", "Fix login");
  await addLabel(owner, board, "Urgent", "Fix login");
  await addLabel(editor, own, "bug");
  await board.assign("Fix login", owner);
  const [ours, theirs] = [await open(owner, `${board.path}?q=fix`), await open(editor, board.path)];
  await ours.button("Archive").click();
  const taken = ours.page.getByRole("region", { name: "Taken to other boards" }).getByRole("listitem");

  // Pressing Move before the losses are on screen moves nothing.
  await theirs.card("Fix login").click();
  const release = await theirs.hold(/move-preview/);
  await theirs.button("Move to another board").click();
  await expect(theirs.button("Column: Inbox")).toBeVisible();
  await theirs.button("Move card").click();
  release();
  const dialog = theirs.dialog("Move to another board");
  await expect(dialog.locator(".move-losses li")).toHaveText([/^the assignee Owner,/, "the label “Urgent”"]);
  await expect(dialog).toContainText("The card has not moved.");
  await theirs.button("Move card").click();
  await expect(taken).toHaveText([/Fix login.*\w+-1.*by Editor/]);

  const move = (title: string, column_id: number) =>
    unwrap(editor.api.POST("/api/v1/cards/{id}/move", { ...byId(board.cardId(title)), body: { column_id } }));
  await move("Fix search", own.columnId("Inbox"));
  await expect(taken).toHaveCount(2);
  await expectNoViolations(ours);
  await move("Fix search", board.columnId("To do"));
  await expect(taken).toHaveCount(1);
  await unwrap(editor.api.POST("/api/v1/cards/{id}/archive", byId(board.cardId("Fix login"))));
  await unwrap(editor.api.DELETE("/api/v1/cards/{id}", byId(board.cardId("Fix login"))));

  await ours.loseReply(/taken-cards\/\d+\/restore/);
  const repeated = ours.page.waitForResponse(/taken-cards\/\d+\/restore/);
  await ours.button("Restore Fix login").dblclick();
  expect((await repeated).status()).toBe(201);
  await expect(taken).toHaveCount(0);
  await ours.press("Escape");
  await expect(ours.titles("To do")).toHaveText(["Fix login", "Fix search"]);
  await expect(theirs.card("Fix login")).toContainText("Urgent");
  await expect(ours.page.getByText(/was not restored/)).toHaveCount(0);

  await ours.page.goto(`${ours.page.url().split("?")[0]}/flow?label=${bug}`);
  await expect(ours.button("Label: Bug")).toBeVisible();
  await unwrap(editor.api.DELETE("/api/v1/labels/{id}", byId(bug)));
  await expect(ours.page.getByText("The filter has changed")).toBeVisible();
  await expect(ours.button("Label")).toBeVisible();
  await expect(ours.page.getByRole("region", { name: "Summary" })).toBeVisible();
});

test("removing a member counts their cards and hands them on", async ({ owner, account, open }) => {
  const [leaver, successor] = [await account("Leaver"), await account("Successor")];
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"] });
  for (const member of [leaver, successor]) await board.addMember(member, "editor");
  for (const title of ["Alpha", "Beta"]) await board.assign(title, leaver);
  const [ours, theirs] = [
    await open(owner, `${board.path}?q=alpha`),
    await open(successor, `${board.path}?assignee=me`),
  ];

  await ours.button("Members").click();
  const release = await ours.hold(/card-count/);
  await ours.button("Remove Leaver").click();
  await expect(ours.dialog("Remove Leaver?")).toBeVisible();
  await expect(ours.button("Remove member")).toHaveCount(0);
  release();
  await expect(ours.dialog("Remove Leaver?")).toContainText("They have 2 open cards");
  await board.assign("Gamma", leaver);
  await expect(ours.dialog("Remove Leaver?")).toContainText("They have 3 open cards");
  await ours.choose("Hand open cards to: Nobody", "Successor");
  await ours.loseReply(/members\/\d+\?/);
  await ours.button("Remove member").click();
  await expect(theirs.titles("To do")).toHaveText(["Alpha", "Beta", "Gamma"]);
  await expect(ours.page.getByRole("dialog")).toHaveText([/2 members/]);
});

test("Flow counts the cards with no cycle time, labels equal percentiles, and follows Back", async ({
  owner,
  open,
}) => {
  const timed = [1, 2, 3, 4, 5].map((n) => `${n},2024-03-01,2024-03-02,2024-03-04`);
  const body = ["ID,To do,Doing,Done", ...timed, "6,2024-03-01,,2024-03-09", "7,2024-03-01,,2024-03-09"].join("\n");
  const { board_id } = await unwrap(owner.api.POST("/api/v1/imports", { body, bodySerializer: () => body }));
  const { page } = await open(owner, `/boards/${board_id}/flow?from=2024-03-01&to=2024-03-31`);
  const cycleTime = page.getByRole("region", { name: "Cycle time", exact: true });
  await expect(cycleTime).toContainText("2 cards finished without entering an “In progress” column.");
  await expect(cycleTime.getByText(/^\d+%: /)).toHaveText(["50%: 3 d", "85%: 3 d", "95%: 3 d"]);

  await page.getByLabel("First day").fill("2024-03-05");
  await expect(page.getByRole("region", { name: "Summary" })).toContainText("85% finish withinNo cycle times");
  await page.goBack();
  await expect(page.getByLabel("First day")).toHaveValue("2024-03-01");
  await expect(cycleTime.locator(".flow-dots circle")).toHaveCount(5);
});
