import { expect, test } from "./harness";

test("a member is added, lowered to viewer and removed, all while watching", async ({ owner, account, open, site }) => {
  const colleague = await account("Second Editor");
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const ours = await open(owner, board.path);
  const theirs = await open(colleague, "/", { server: site.second });

  await ours.button("Members").click();
  await ours.field("Add people").fill(colleague.user.email);
  await ours.button("Add Second Editor").click();
  await theirs.page.getByRole("main").getByRole("link", { name: "Roadmap" }).click();
  await expect(theirs.button("Add card")).toBeVisible();

  await ours.choose(/^Role of Second Editor/, "Viewer");
  await expect(theirs.page.getByText("View only")).toBeVisible();
  await expect(theirs.page.getByRole("button", { name: /^(Add|Menu of|Board menu)/ })).toHaveCount(0);
  await theirs.card("Alpha").click();
  await expect(theirs.dialog(/-1$/)).toContainText("No description.");
  await expect(theirs.dialog(/-1$/).getByRole("button")).toHaveText([
    "Copy branch name",
    "Copy link",
    "Close",
    "Watch",
  ]);

  await ours.button("Remove Second Editor").click();
  await ours.button("Remove member").click();
  await expect(theirs.page.getByRole("heading", { name: "This board is not available" })).toBeVisible();
  await expect(theirs.page.getByText(/Alpha|Roadmap/)).toHaveCount(0);
});

test("a member can leave, but not the last owner", async ({ owner, account, open }) => {
  const editor = await account("Editor");
  const board = await owner.createBoard({ "To do": [] });
  await board.addMember(editor, "editor");
  const [leaver, stayer] = [await open(editor, board.path), await open(owner, board.path)];
  for (const screen of [leaver, stayer]) {
    await screen.button("Members").click();
    await screen.button("Leave this board").click();
    await screen.button("Leave board").click();
  }
  await expect(leaver.page.getByRole("heading", { name: "Start with a board" })).toBeVisible();
  await expect(stayer.dialog("Leave this board?").getByRole("alert")).toContainText(/owner/);
});
