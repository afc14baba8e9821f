import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { openCard } from "./harness/card";

test("a board that is deleted under someone gives back what they were typing", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const note = await unwrap(
    owner.api.POST("/api/v1/boards/{id}/notes", { ...byId(board.id), body: { title: "Plan", body: "Old" } }),
  );
  const onCard = await openCard(open, editor, board, "Alpha");
  await onCard.button("Write a comment…").click();
  await onCard.field("New comment").fill("Half a comment");
  const onNote = await open(editor, `${board.path}/notes/${note.id}`);
  await onNote.button("Edit note").click();
  await onNote.field("Note").fill("Half a note");

  await unwrap(owner.api.POST("/api/v1/boards/{id}/archive", byId(board.id)));
  await unwrap(owner.api.DELETE("/api/v1/boards/{id}", byId(board.id)));

  for (const { page } of [onCard, onNote])
    await expect(page.getByRole("heading", { name: "This board is not available" })).toBeVisible();
  await expect(onCard.field("Unsaved text")).toHaveValue(/^Half a comment/);
  await expect(onNote.field("Unsaved text")).toHaveValue(/^Half a note/);
});
