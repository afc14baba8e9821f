import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations, expectNoViolationsInBothThemes } from "./harness/axe";
import type { Screen } from "./harness/screen";
import { label, numbered } from "./harness/tags";

function tableOf({ page }: Screen, boardKey: string) {
  const row = (number: number) => page.locator(`tr[data-card-key="${boardKey}-${number}"]`);
  return {
    row,
    cell: (number: number, name: string) => row(number).locator(`[data-name="${name}"]`),
    header: (name: string) => page.getByRole("columnheader", { name }),
    expectOrder: (...numbers: number[]) =>
      expect(page.getByRole("rowheader")).toHaveText(numbers.map((number) => `${boardKey}-${number}`)),
  };
}

test("two people triage in the table, by keyboard and by mouse", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Delta", "Bravo"], Doing: ["Charlie", "Alpha"] });
  const body = { name: "Cost", type: "number" } as const;
  const cost = await unwrap(owner.api.POST("/api/v1/boards/{id}/fields", { ...byId(board.id), body }));
  await label(owner, board, "Bug", ["Delta", "Alpha"]);
  await board.assign("Bravo", owner);
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const [first, second] = [await open(owner, `${board.path}?q=a`), await open(editor, `${board.path}?layout=table`)];
  const [mine, theirs] = [tableOf(first, board.key), tableOf(second, board.key)];

  await first.choose("Layout", "Table");
  await mine.expectOrder(1, 2, 3, 4);
  await first.button("Table columns").click();
  await first.page.getByRole("option", { name: "Cost" }).click();
  await first.press("Escape");
  await expect(first.page).toHaveURL(new RegExp(`q=a.*columns=title.*field(:|%3A)${cost.id}`));

  await test.step("the keys sort, edit and open", async () => {
    await mine.cell(1, "key").focus();
    await first.press("ArrowRight", "ArrowUp", "Enter");
    await expect(mine.header("Title")).toHaveAttribute("aria-sort", "ascending");
    await mine.expectOrder(4, 2, 3, 1);
    await first.press("ArrowDown", "ArrowDown", "End", "Enter", "7", "Enter");
    await expect(mine.cell(2, `field:${cost.id}`)).toBeFocused();
    await expect.poll(async () => (await board.card("Bravo")).fields).toEqual({ [cost.id]: 7 });
    await first.press("ArrowLeft", "ArrowLeft", "Enter");
    await first.page.getByRole("menuitemradio", { name: "Urgent" }).press("Enter");
    await expect(theirs.cell(2, "priority")).toHaveText("Urgent");
    await expect(mine.cell(2, "priority").and(first.page.locator(":focus-within"))).toBeVisible();
    await first.press("ArrowDown", "Home", "ArrowRight", "Enter");
    await expect(first.dialog(`${board.key}-3`)).toBeVisible();
    await first.press("Escape");
    await expect(first.dialog(`${board.key}-3`)).toBeHidden();
  });

  await test.step("a row that is being edited waits, though it is sorted away and then filtered out", async () => {
    const typing = mine.cell(4, `field:${cost.id}`).getByRole("textbox");
    await typing.pressSequentially("1");
    await theirs.cell(4, "title").getByRole("textbox").fill("Zebra");
    await second.press("Enter");
    await expect(mine.cell(4, "title").getByRole("textbox")).toHaveValue("Zebra");
    await mine.expectOrder(4, 2, 3, 1);
    await board.edit("Alpha", { title: "Zero" });
    await expect(mine.cell(4, "title").getByRole("textbox")).toHaveValue("Zero");
    await first.press("2", "Enter");
    await mine.expectOrder(2, 3, 1);
    await expect.poll(async () => (await board.card("Alpha")).fields).toEqual({ [cost.id]: 12 });
  });

  await test.step("a selection takes one value at once, and gives it back if refused", async () => {
    await mine.cell(3, "key").focus();
    await first.press("Space", "ArrowDown", "Space");
    await expect(first.page.getByRole("region", { name: "Selection" })).toContainText("2 selected");
    const set = async (...names: string[]) => {
      await first.button("Set").click();
      for (const name of names) await first.page.getByRole("option", { name, exact: true }).click();
    };
    const release = await first.hold("**/batch/edit");
    await set("Priority", "Low");
    await expect(mine.cell(1, "priority")).toHaveText("Low");
    release();
    await expect(theirs.cell(3, "priority")).toHaveText("Low");
    await first.refuse("**/batch/edit");
    await set("Priority", "High");
    await expect(first.toasts()).toContainText("Priority was not changed");
    await expect(mine.cell(1, "priority")).toHaveText("Low");
    await set("Due date");
    await first.button("Tomorrow").click();
    await expect(theirs.cell(1, "due")).toHaveText("Tomorrow");
    await set("Cost");
    await first.page.getByRole("dialog").getByRole("textbox").fill("5");
    await first.press("Enter");
    await expect(mine.cell(3, `field:${cost.id}`).getByRole("textbox")).toHaveValue("5");
  });
  await expectNoViolationsInBothThemes(first);

  await second.button("Add card").click();
  await second.choose(/^Add to/, "Doing");
  await second.field("Card title").fill("Amber");
  await second.press("Enter");
  await mine.expectOrder(5, 2, 3, 1);
  await theirs.cell(1, "key").focus();
  await second.press("Alt+ArrowDown");
  await theirs.expectOrder(2, 1, 3, 4, 5);
});

test("a viewer on a phone scrolls through a long table, which draws only a part", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": numbered(60, "Task"), Doing: numbered(10, "Work") });
  const viewer = await account("Viewer");
  await board.addMember(viewer, "viewer");
  const screen = await open(
    viewer,
    `${board.path}?layout=table&sort=key&columns=due,blocked,field:999999,nonsense`,
    phone,
  );
  const table = tableOf(screen, board.key);
  const grid = screen.page.getByRole("grid");

  await expect(screen.page.getByRole("columnheader")).toHaveText(["Key", "Title", "Due", "Blocked"]);
  await expect(grid).toHaveAttribute("aria-rowcount", "71");
  await expect(grid.locator("input, textarea")).toHaveCount(0);
  await expectNoViolations(screen);

  await expect(async () => {
    await screen.page.locator(".card-table-scroller").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
    await expect(table.row(70)).toBeInViewport({ timeout: 200 });
  }).toPass();
  await expect(table.row(70)).toHaveAttribute("aria-rowindex", "71");
  await expect(table.row(1)).toHaveCount(0);
  await board.edit("Work 10", { title: "Renamed" });
  await expect(table.cell(70, "title")).toHaveText("Renamed");
  const params = { path: { id: board.cardId("Work 10"), blocker_id: board.cardId("Task 1") } };
  await unwrap(owner.api.PUT("/api/v1/cards/{id}/blockers/{blocker_id}", { params }));
  await expect(table.cell(70, "blocked")).toHaveText("1 blocker");
  await screen.button(`${board.key}-70`).tap();
  await expect(screen.dialog(`${board.key}-70`)).toBeVisible();
});
