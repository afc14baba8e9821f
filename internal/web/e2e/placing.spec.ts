import { expect, phone, test } from "./harness";

test("a selection moves in its own columns, gathers at a drop, and new cards keep their order", async ({
  owner,
  open,
}) => {
  const board = await owner.createBoard({ A: ["A1", "A2", "A3", "A4"], B: ["B1", "B2"], C: ["C1", "C2"] });
  const screen = await open(owner, board.path);
  const columns = async () => (await Promise.all(["A", "B", "C"].map((name) => board.titles(name)))).join(" | ");
  const select = async (...titles: string[]) => {
    for (const title of titles) await screen.card(title).click({ modifiers: ["ControlOrMeta"] });
  };

  await select("A3", "B2", "C1");
  await screen.press("Alt+ArrowUp");
  await expect.poll(columns).toBe("A1,A3,A2,A4 | B2,B1 | C1,C2");

  await select("A1");
  await screen.drag(screen.card("B2"), screen.card("B1"), { y: 0.2 });
  await expect.poll(columns).toBe("A2,A4 | A1,A3,B2,C1,B1 | C2");

  await screen.button("Add a card at the top of C").press("Enter");
  await screen.page.keyboard.type("Slow\n");
  await expect(screen.card("Slow")).toBeVisible();
  const release = await screen.hold("**/columns/*/cards");
  await screen.page.keyboard.type("Quick\nQuicker\n");
  release();
  await expect(screen.titles("C")).toHaveText(["Slow", "Quick", "Quicker", "C2"]);
});

test("the focus follows a card into another lane, even before that is drawn", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"] });
  const screen = await open(owner, `${board.path}?lanes=assignee`);
  const mine = screen.page.getByRole("group", { name: "Owner", exact: true });

  const release = await screen.hold(/\/view\?.*lane=assignee(:|%3A)\d/);
  await screen.card("Alpha").getByRole("button").press("i");
  await expect(screen.card("Alpha")).toBeHidden();
  await screen.press("e");
  await expect.poll(() => board.titles("To do")).toEqual(["Beta", "Gamma"]);
  release();

  await screen.card("Beta").getByRole("button").press("i");
  await expect(mine.locator(":focus .card-face-title")).toHaveText("Beta");
  await screen.press("e");
  await expect.poll(() => board.titles("To do")).toEqual(["Gamma"]);
});

test("on a phone, a drag held at the edge goes one column on", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Doing: [], Review: [], Done: [] });
  const screen = await open(owner, board.path, { ...phone, prepare: ({ page }) => page.clock.install() });
  await expect(screen.card("Alpha")).toBeVisible();

  const finger = await screen.touch(screen.card("Alpha"));
  await screen.page.clock.pauseAt(Date.now() + 60_000);
  await finger.moveTo({ x: 386, y: 400 });
  await screen.page.clock.runFor(2_000);
  await expect(screen.column("Doing")).toBeInViewport({ ratio: 0.99 });
  await screen.page.clock.runFor(50);
  await finger.release();
  await expect.poll(() => board.titles("Doing")).toEqual(["Alpha"]);
});
