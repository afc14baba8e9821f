import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { comment, openCard } from "./harness/card";
import type { Screen } from "./harness/screen";

const bodies = ({ page }: Screen) => page.getByRole("article").locator(".markdown");

test("a comment mentions a member, is edited and deleted, live", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const [writer, reader] = [await openCard(open, owner, board, "Alpha"), await openCard(open, editor, board, "Alpha")];
  const { keyboard } = writer.page;

  await writer.button("Write a comment…").click();
  await expect(writer.field("New comment")).toBeFocused();
  await keyboard.type("Over to @sec");
  await expect(writer.page.getByRole("option")).toContainText("Second Editor");
  await keyboard.press("Enter");
  await keyboard.type(`not @nobody or \`@${owner.user.handle}\``);
  await keyboard.press("Control+Enter");

  await expect(bodies(reader).locator("mark")).toHaveText([`@${editor.user.handle}`]);
  await expect(reader.card("Alpha").getByTitle("1 comment")).toBeVisible();
  await expect(reader.button(/(Edit|Delete) comment/)).toHaveCount(0);
  await expect(writer.button("Write a comment…")).toBeFocused();
  expect((await unwrap(editor.api.GET("/api/v1/inbox"))).items.map(({ kind }) => kind)).toEqual(["mention"]);

  await writer.button("Edit comment").click();
  await writer.field("Comment").fill("Never mind");
  await writer.button("Save comment").click();
  await expect(reader.page.getByRole("article")).toContainText(/edited.*Never mind/);

  await writer.button("Delete comment").click();
  await writer.dialog("Delete this comment?").getByRole("button", { name: "Delete comment" }).click();
  await expect(bodies(reader)).toHaveCount(0);
});

test("a comment whose reply was lost is kept through a reload, and posted once", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await openCard(open, owner, board, "Alpha");
  await screen.route("**/comments", (route) => route.fetch().then(() => route.abort()));

  await screen.button("Write a comment…").click();
  await screen.field("New comment").fill("Only once");
  await screen.button("Comment").click();
  await expect(screen.toasts()).toContainText("Not confirmed yet");

  await screen.page.reload();
  await screen.page.unrouteAll({ behavior: "ignoreErrors" });
  await expect(screen.field("New comment")).toHaveText("Only once");
  await screen.button("Comment").click();
  await expect(screen.button("Write a comment…")).toBeVisible();
  await expect(bodies(screen)).toHaveText(["Only once"]);
  expect((await board.card("Alpha")).comment_count).toBe(1);
});

test("a long thread is paged from its latest comment, and stays whole as it grows", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const texts = Array.from({ length: 56 }, (_, index) => `Remark ${index}`);
  for (const text of texts.slice(0, -1)) await comment(owner, board.cardId("Alpha"), text);
  const screen = await openCard(open, owner, board, "Alpha");

  await expect(bodies(screen)).toHaveCount(50);
  await screen.button("Show earlier comments").click();
  await expect(bodies(screen)).toHaveCount(55);
  await comment(owner, board.cardId("Alpha"), "Remark 55");
  await expect(bodies(screen)).toHaveText(texts.toReversed());
});
