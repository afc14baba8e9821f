import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";

test("a drag is undone from its toast, beside the neighbour that is left", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma", "Delta"], Done: [] });
  const screen = await open(owner, board.path);

  await screen.dragTo("Gamma", "Done");
  await expect(screen.toasts()).toContainText("#3 moved to DonePosition 1 of 1");
  await screen.toasts().hover();
  await board.move("Beta", "Done");
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Delta"]);
  await screen.button("Undo").click();
  await expect.poll(() => board.titles("To do")).toEqual(["Alpha", "Gamma", "Delta"]);
  await expect(screen.toasts()).toContainText("#3 moved back");
});

test("Ctrl+Z walks back through moves and archiving, of one card and of many", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["A1", "A2", "A3", "A4"], Doing: ["B1", "B2"], Done: [] });
  const screen = await open(owner, board.path);
  const columns = () => Promise.all(["To do", "Doing", "Done"].map((column) => board.titles(column)));
  const undo = () => screen.press("ControlOrMeta+z");
  await expect(screen.card("A1")).toBeVisible();

  await screen.press("j", "j", "e");
  await expect(screen.toasts()).toContainText("#2 archived");
  for (const title of ["A1", "A4", "B1"]) await screen.card(title).click({ modifiers: ["ControlOrMeta"] });
  await screen.press("m");
  await screen.page.keyboard.type("done\n");
  await expect.poll(columns).toEqual([["A3"], ["B2"], ["A1", "A4", "B1"]]);
  await screen.press("e");
  await expect(screen.toasts()).toContainText("3 cards archived");

  await undo();
  await expect(screen.titles("Done")).toHaveText(["A1", "A4", "B1"]);
  await undo();
  await expect.poll(columns).toEqual([["A1", "A3", "A4"], ["B1", "B2"], []]);
  await undo();
  await expect.poll(columns).toEqual([["A1", "A2", "A3", "A4"], ["B1", "B2"], []]);
});

test("undoing faster than the server answers takes back the right steps", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();
  const requests = screen.recordRequests();

  const release = await screen.hold("**/move");
  await screen.press("j", "Alt+ArrowRight", "e", "ControlOrMeta+z", "ControlOrMeta+z");
  release();
  await expect.poll(() => requests.filter((request) => request.startsWith("POST"))).toHaveLength(4);
  await expect.poll(() => board.titles("To do")).toEqual(["Alpha", "Beta"]);
});

test("undo is withdrawn when the old column is gone, or someone else has moved the card on", async ({
  owner,
  open,
}) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Doing: [], Done: [] });
  const screen = await open(owner, board.path);

  for (const [column, interfere, reason] of [
    [
      "Doing",
      () => unwrap(owner.api.POST("/api/v1/columns/{id}/archive", byId(board.columnId("To do")))),
      "no longer on the board",
    ],
    ["Done", () => board.move("Alpha", "Doing"), "has been moved or archived since"],
  ] as const) {
    await screen.card("Alpha").getByRole("button").press("Alt+ArrowRight");
    await screen.button("Undo").hover();
    await expect.poll(() => board.titles(column)).toEqual(["Alpha"]);
    await interfere();
    await expect(screen.button("Undo")).toBeHidden();
    await expect(screen.toasts()).toContainText("#1 moved to");
    await screen.press("ControlOrMeta+z");
    await expect(screen.toasts()).toContainText(reason);
  }
});
