import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

test("arrows walk the cards and columns, and Tab stops once in each list", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Doing: [], Done: ["Delta"] });
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();

  await screen.press("ArrowDown", "j", "j", "j", "k");
  await expect(screen.focusedCard()).toHaveText("Beta");
  await screen.press("Tab");
  await expect(screen.column("To do").getByRole("button", { name: "Add card" })).toBeFocused();
  // The board's keys rest from the moment that a card is opened, even before its dialog has loaded.
  const release = await screen.hold(/CardDialog.*\.js$/);
  await screen.press("Shift+Tab", "Enter");
  await expect(screen.page.locator("[data-opening]")).toBeAttached();
  await screen.press("e");
  release();
  await expect(screen.dialog(/-2$/)).toBeVisible();
  await screen.press("e", "Escape");
  await expect(screen.focusedCard()).toHaveText("Beta");

  await screen.press("ArrowRight");
  await expect(screen.column("Doing")).toBeFocused();
  await screen.press("ArrowRight");
  await expect(screen.focusedCard()).toHaveText("Delta");
  await board.move("Delta", "Doing");
  await expect(screen.titles("Doing")).toHaveText(["Delta"]);
  await expect(screen.focusedCard()).toHaveText("Delta");
});

test("keys and the Move to menu move a card, keep the focus on it and say where it is", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Doing: ["One", "Two"], Done: [] });
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();

  await screen.press("ArrowDown", "Alt+ArrowDown", "Alt+ArrowDown", "Alt+ArrowUp");
  await expect(screen.titles("To do")).toHaveText(["Beta", "Alpha", "Gamma"]);
  await screen.press("Alt+ArrowRight");
  await expect(screen.toasts()).toHaveAttribute("aria-live", "polite");
  await expect(screen.toasts()).toContainText(`${board.key}-1 moved to DoingPosition 2 of 3`);
  await screen.press("Alt+Shift+ArrowUp");
  await expect.poll(() => board.titles("Doing")).toEqual(["Alpha", "One", "Two"]);

  await screen.press("m");
  await screen.page.keyboard.type("done\n");
  await expect.poll(() => board.titles("Done")).toEqual(["Alpha"]);
  await expect(screen.focusedCard()).toHaveText("Alpha");

  await screen.card("Gamma").click({ button: "right" });
  await expect(screen.page.getByRole("menu")).toBeVisible();
  await expectNoViolations(screen);
  await screen.page.getByRole("menuitem", { name: "Move to…" }).click();
  await screen.page.getByRole("option", { name: "Top of To do" }).click();
  await expect.poll(() => board.titles("To do")).toEqual(["Gamma", "Beta"]);
  await expect(screen.focusedCard()).toHaveText("Gamma");
});

test("the focus goes through a long column's pages, and comes back from out of sight", async ({ owner, open }) => {
  const board = await owner.createBoard({ Backlog: Array.from({ length: 180 }, (_, index) => `Card ${index + 1}`) });
  const screen = await open(owner, board.path);
  await expect(screen.card("Card 1")).toBeVisible();
  const expectAt = async (title: string) => {
    await expect(screen.focusedCard()).toHaveText(title);
    await expect(screen.focusedCard()).toBeInViewport();
  };

  await screen.press("ArrowDown");
  await expect(async () => {
    await screen.press("End");
    await expect(screen.focusedCard()).toHaveText("Card 180", { timeout: 300 });
  }).toPass();
  await expectAt("Card 180");
  expect(await screen.titles("Backlog").count()).toBeLessThan(40);

  await screen.press("Alt+Shift+ArrowUp");
  await expect(screen.card("Card 1")).toBeInViewport();
  await expectAt("Card 180");

  await screen.column("Backlog").hover();
  await screen.page.mouse.wheel(0, 6000);
  await expect(screen.focusedCard()).not.toBeInViewport();
  await screen.press(...Array(30).fill("ArrowDown"));
  await expectAt("Card 30");
});

test("cards are added, labelled, assigned and archived by key", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"] });
  const request = { ...byId(board.id), body: { name: "Bug", color: "red" as const } };
  const label = await unwrap(owner.api.POST("/api/v1/boards/{id}/labels", request));
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();

  await screen.press("ArrowDown", "c");
  await screen.page.keyboard.type("exclaim? /x\n");
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Beta", "Gamma", "exclaim? /x"]);
  await screen.press("Escape");
  await expect(screen.focusedCard()).toHaveText("Alpha");

  for (const [key, typed] of [
    ["l", "bu\n"],
    ["a", "own\n"],
  ] as const) {
    await screen.press(key);
    await screen.page.keyboard.type(typed);
    await screen.press("Escape");
    await expect(screen.focusedCard()).toHaveText("Alpha");
  }
  await expect.poll(() => board.card("Alpha")).toMatchObject({ label_ids: [label.id], assignee_ids: [owner.user.id] });

  await screen.press("j", "i");
  await expect.poll(async () => (await board.card("Beta")).assignee_ids).toEqual([owner.user.id]);
  await screen.press("e", "e");
  await expect(screen.titles("To do")).toHaveText(["Alpha", "exclaim? /x"]);
  await expect(screen.focusedCard()).toHaveText("exclaim? /x");
});

test("the focus returns from a rename, the add-card field and a card that was archived", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, board.path);

  await screen.choose("Menu of To do", "Rename");
  await expect(screen.field("Column name")).toBeFocused();
  await screen.page.keyboard.type("Next\n");
  await expect(screen.button("Menu of Next")).toBeFocused();

  for (const [opener, field] of [
    ["Add column", "Column name"],
    ["Add card", "Card title"],
  ] as const) {
    await screen.button(opener).press("Enter");
    await expect(screen.field(field)).toBeFocused();
    await screen.press("Escape");
    await expect(screen.button(opener)).toBeFocused();
  }

  await screen.card("Alpha").click();
  await screen.button("Archive card").click();
  await expect(screen.focusedCard()).toHaveText("Beta");
  await screen.press("ControlOrMeta+z");
  await expect(screen.titles("Next")).toHaveText(["Alpha", "Beta"]);
});

test("no shortcut fires during composition, once turned off, or for a viewer", async ({ owner, account, open }) => {
  const viewer = await account("Viewer");
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: [] });
  await board.addMember(viewer, "viewer");
  const [ours, theirs] = [await open(owner, board.path), await open(viewer, board.path)];
  for (const screen of [ours, theirs]) await expect(screen.card("Alpha")).toBeVisible();
  const requests = [ours.recordRequests(), theirs.recordRequests()];

  await theirs.press("j", "e", "x", "m", "Alt+ArrowDown", "j");
  await expect(theirs.focusedCard()).toHaveText("Beta");
  await expect(theirs.selectedCards()).toHaveCount(0);

  await ours.press("j");
  await ours.focusedCard().dispatchEvent("keydown", { key: "e", isComposing: true });
  await ours.press("?");
  await ours.dialog("Keyboard shortcuts").getByRole("checkbox").uncheck();
  await ours.press("Escape");
  await expect(ours.focusedCard()).toHaveText("Alpha");
  await ours.press("e", "Alt+ArrowDown");
  await expect.poll(() => board.titles("To do")).toEqual(["Beta", "Alpha"]);
  expect(requests.flat().filter((request) => request.startsWith("POST"))).toEqual([
    `POST /cards/${board.cardId("Alpha")}/move`,
  ]);
});

test("Enter leaves the filter's field, and the keys go on to the cards that match", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, board.path);
  await expect(screen.card("Alpha")).toBeVisible();
  await screen.press("f", "b", "Enter");
  await expect(screen.titles("To do")).toHaveText(["Beta"]);
  await screen.press("j");
  await expect(screen.focusedCard()).toHaveText("Beta");
});
