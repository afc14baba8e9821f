import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { comment, openCard } from "./harness/card";
import { addNote } from "./harness/documents";
import type { Screen } from "./harness/screen";

/** Types at the end of one of an editor's lines. */
async function append(screen: Screen, field: string, line: string, typed: string) {
  await screen.field(field).getByText(line, { exact: true }).click();
  await screen.page.keyboard.press("End");
  await screen.page.keyboard.type(typed);
}

/** Lets writes to a URL reach the server and loses every reply, until the page is reloaded. */
async function loseReplies(screen: Screen, url: string) {
  await screen.route(url, (route) =>
    route.request().method() === "GET" ? route.fallback() : route.fetch().then(() => route.abort()),
  );
  return async function reload() {
    await expect(screen.toasts()).toContainText("Not confirmed yet");
    screen.page.once("dialog", (leaving) => leaving.accept());
    await screen.page.reload();
    await screen.page.unrouteAll({ behavior: "ignoreErrors" });
  };
}

const plan = "First\n\nSecond\n\n| Who | Does |\n| - | - |\n| Support | Answers |\n\nClosing";

test("a last row merges with text under its table, and a clash keeps the side not chosen", async ({
  owner,
  account,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Other"] });
  await board.addCard("To do", "Alpha", plan);
  const second = await account("Second Editor");
  await board.addMember(second, "editor");
  const path = `${board.path}?q=Other&card=${board.cardId("Alpha")}`;
  const [ours, theirs] = [await open(owner, path), await open(second, path)];
  const saved = async () => (await board.card("Alpha")).description;

  for (const screen of [ours, theirs]) await screen.button("Edit description").click();
  await append(ours, "Description", "First", " ours");
  await append(ours, "Description", "Answers", "");
  for (const cell of ["Sales", "Calls"]) {
    await ours.press("Tab");
    await ours.page.keyboard.type(cell);
  }
  await theirs.button("Edit as Markdown").first().click();
  await theirs
    .field("Description")
    .fill(plan.replace("Second", "Second theirs").replace("Closing", "Under\n\nClosing"));
  const release = await ours.hold(`**/cards/${board.cardId("Alpha")}`);
  await ours.button("Save").click();
  await theirs.button("Save").click();
  await expect(theirs.button("Edit description")).toBeVisible();
  release();
  const merged =
    "First ours\n\nSecond theirs\n\n| Who | Does |\n| - | - |\n| Support | Answers |\n| Sales | Calls |\n\nUnder\n\nClosing";
  await expect.poll(saved).toBe(merged);

  await ours.button("Edit description").click();
  await append(ours, "Description", "Calls", " early");
  await append(ours, "Description", "Under", " ours");
  await board.edit("Alpha", { description: merged.replace("Calls", "Calls late").replace("Closing", "The end") });
  await ours.button("Save").click();
  await expect(ours.page.getByRole("figure")).toHaveText([
    "Mine| Sales | Calls early |",
    "Theirs| Sales | Calls late |",
  ]);
  await expect(ours.page.getByRole("figure").locator("mark")).toHaveText(["early", "late"]);
  await ours.page.getByLabel("Keep theirs").check();
  await ours.loseReply(`**/cards/${board.cardId("Alpha")}`);
  await ours.button("Save the result").click();
  await expect(ours.button("Edit description")).toBeVisible();
  expect(await saved()).toContain("| Sales | Calls late |\n\nUnder ours\n\nThe end");

  await theirs.button("Versions").click();
  await theirs.page.getByRole("option", { name: /set aside/ }).click();
  await expect(theirs.page.getByRole("insertion")).toHaveText(["early", "ours"]);
});

test("typing during a save that merges, or after a lost reply and a reload, is no clash", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "First\n\nLast");
  const screen = await openCard(open, owner, board, "Alpha");
  const url = `**/cards/${board.cardId("Alpha")}`;
  const saved = async () => (await board.card("Alpha")).description;

  await screen.button("Edit description").click();
  await append(screen, "Description", "Last", "\nOne");
  await board.edit("Alpha", { description: "First theirs\n\nLast" });
  const release = await screen.hold(url);
  await screen.press("ControlOrMeta+Enter");
  await screen.page.keyboard.type(" two");
  release();
  await expect.poll(saved).toBe("First theirs\n\nLast\n\nOne");
  await expect(screen.button("Save")).toBeEnabled();

  const reload = await loseReplies(screen, url);
  await screen.button("Save").click();
  await expect.poll(saved).toBe("First theirs\n\nLast\n\nOne two");
  await board.edit("Alpha", { description: "First again\n\nLast\n\nOne two" });
  await reload();
  await append(screen, "Description", "One two", " three");
  await screen.button("Save").click();
  await expect(screen.button("Edit description")).toBeVisible();
  expect(await saved()).toBe("First again\n\nLast\n\nOne two three");
});

test("restoring over a draft asks, keeps the draft as a version, and leaves the title", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const note = await addNote(owner, board, "Minutes", "Old");
  await note.save("New");
  const screen = await open(owner, note.path, phone);
  await screen.field("Title").fill("Renamed");
  await screen.button("Edit note").click();
  await screen.field("Note").fill("Unsaved");

  await screen.button("Versions").click();
  await screen.page.getByRole("option", { name: /Version 1/ }).click();
  await expect(screen.button("Restore this title")).toBeVisible();
  await screen.button("Restore this version").click();
  await screen.button("Replace and restore").click();
  await expect(screen.field("Note")).toHaveText("Old");
  await expect(screen.field("Title")).toHaveValue("Renamed");
  await append(screen, "Note", "Old", " again");
  await screen.button("Save").click();
  await expect(screen.page.locator(".markdown")).toHaveText("Old again");

  await screen.button("Versions").click();
  await screen.page.getByRole("option", { name: /set aside/ }).click();
  await expect(screen.page.getByRole("insertion")).toHaveText("Unsaved");
});

test("a comment that is discarded, or deleted while it is edited, is got back and posted once", async ({
  owner,
  account,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const author = await account("Author");
  await board.addMember(author, "editor");
  const { id } = await comment(author, board.cardId("Alpha"), "Remark");
  const screen = await openCard(open, author, board, "Alpha");
  const bodies = screen.page.getByRole("article").locator(".markdown");

  await screen.button("Edit comment").click();
  await append(screen, "Comment", "Remark", " one");
  await unwrap(owner.api.DELETE("/api/v1/comments/{id}", byId(id)));
  await expect(screen.field("Deleted comment")).toBeFocused();
  await screen.button("Post as a new comment").click();
  await expect(bodies).toHaveText(["Remark one"]);
  await expect(screen.field("Deleted comment")).toBeHidden();

  await screen.button("Write a comment…").click();
  await screen.field("New comment").fill("Second");
  await screen.button("Discard").click();
  await screen.toasts().getByRole("button", { name: "Undo" }).click();
  await expect(screen.field("New comment")).toHaveText("Second");

  const reload = await loseReplies(screen, "**/comments");
  await screen.button("Comment").click();
  await reload();
  await append(screen, "New comment", "Second", " thought");
  await screen.button("Comment").click();
  await expect(bodies).toHaveText(["Second thought", "Remark one"]);
});
