import { unwrap } from "@/api/problem";
import type { Body } from "@/api/types";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";
import type { Screen } from "./harness/screen";
import { label, numbered, tag } from "./harness/tags";

async function tick(screen: Screen, filter: RegExp, option: string) {
  await screen.page.getByRole("search").getByRole("button", { name: filter }).click();
  await screen.page.getByRole("option", { name: new RegExp(`^${option}`) }).click();
  await screen.page.keyboard.press("Escape");
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);
}

test("filters combine, count exactly, live in the URL and clear at once", async ({ owner, open }) => {
  const fruit = ["Red apple", "Green apple", "Crab apple", "Toffee apple", "Baked apple", "Plum"];
  const board = await owner.createBoard({ "To do": fruit, Done: ["Harvest"] });
  const ripe = await label(owner, board, "Ripe", fruit.slice(0, 4));
  await tag(owner, board, fruit.slice(0, 3), { add_assignee_ids: [owner.user.id] });
  for (const title of fruit.slice(0, 2)) await board.edit(title, { parent_id: board.cardId("Harvest") });
  await board.edit("Red apple", { due_date: "2020-01-01" });
  const screen = await open(owner, board.path);
  const count = screen.page.getByRole("search").getByRole("status");
  await expect(count).toHaveText("7 cards");

  await screen.page.keyboard.press("f");
  await screen.page.keyboard.type("APPLE");
  await expect(count).toHaveText("5 of 7 cards");
  await expect(screen.column("Done")).toContainText("1 card hidden by the filters");
  await tick(screen, /^Label/, "Ripe");
  await expect(count).toHaveText("4 of 7 cards");
  await tick(screen, /^Assignee/, "Me");
  await expect(count).toHaveText("3 of 7 cards");
  await tick(screen, /^Parent/, "Harvest");
  await expect(count).toHaveText("2 of 7 cards");
  await screen.choose("Due", "Overdue");
  await expect(screen.titles("To do")).toHaveText(["Red apple"]);

  const query = Object.fromEntries(new URL(screen.page.url()).searchParams);
  expect(query).toEqual({
    q: "APPLE",
    label: `${ripe}`,
    assignee: "me",
    parent: `${board.cardId("Harvest")}`,
    due: "overdue",
  });
  await screen.page.reload();
  await expect(screen.button("Parent: Harvest")).toBeVisible();
  await board.addCard("Done", "Pear");
  await expect(count).toHaveText("1 of 8 cards");

  await screen.choose("Sort", "Title");
  await screen.button("Clear filters").click();
  await expect(screen.titles("To do")).toHaveText(fruit.toSorted());
  await expect(screen.field("Filter cards")).toHaveValue("");
  expect(new URL(screen.page.url()).search).toBe("?sort=title");
});

test("fields filter, sort and make lanes, while someone else changes and removes them", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Bravo", "Charlie", "Delta"] });
  const addField = (body: Body<"/api/v1/boards/{id}/fields", "post">) =>
    unwrap(owner.api.POST("/api/v1/boards/{id}/fields", { ...byId(board.id), body }));
  const cost = await addField({ name: "Cost", type: "number" });
  const size = await addField({ name: "Size", type: "select", options: ["Small", "Large"] });
  await board.edit("Alpha", { priority: "low", fields: { [cost.id]: 20 } });
  await board.edit("Bravo", { fields: { [cost.id]: 30, [size.id]: "Large" } });
  await board.edit("Charlie", { blocked: true, fields: { [cost.id]: 12 } });
  const screen = await open(owner, board.path);
  const { page } = screen;
  const titles = screen.titles("To do");

  await screen.button("More").click();
  await screen.choose("Add a condition", "Priority");
  await screen.choose("Test: is", "is not");
  await screen.button("Choose").click();
  await page.getByRole("option", { name: "Low" }).click();
  await screen.press("Escape");
  await expect(titles).toHaveText(["Bravo", "Charlie", "Delta"]);
  await screen.choose("Add a condition", "Cost");
  await page.getByRole("spinbutton", { name: "From" }).pressSequentially("10.5");
  await expect(titles).toHaveText(["Bravo", "Charlie"]);
  await expectNoViolations(screen);
  await screen.press("Escape");
  await expect(screen.button("More: Priority +1")).toBeFocused();

  await screen.choose("Sort", "Cost");
  await expect(titles).toHaveText(["Charlie", "Bravo"]);
  await screen.choose("Sort: Cost", "Reverse the order");
  await board.edit("Alpha", { priority: null });
  await expect(titles).toHaveText(["Bravo", "Alpha", "Charlie"]);
  await expect(screen.button("Sort: Cost, reversed")).toBeVisible();

  const lane = (name: string) => page.getByRole("group", { name, exact: true });
  const titlesIn = (name: string) => lane(name).locator(".card-face-title");
  await screen.choose("Swimlanes", "Blocked");
  await expect(titlesIn("Blocked")).toHaveText(["Charlie"]);
  await screen.choose("Swimlanes: Blocked", "Size");
  await expect(titlesIn("No Size")).toHaveText(["Alpha", "Charlie"]);
  await screen.drag(screen.card("Alpha"), lane("Large").locator(".lane-cell"));
  await expect.poll(async () => (await board.card("Alpha")).fields[size.id]).toBe("Large");
  await board.edit("Bravo", { fields: { [size.id]: "Small" } });
  await expect(titlesIn("Small")).toHaveText(["Bravo"]);

  for (const { id } of [cost, size]) await unwrap(owner.api.DELETE("/api/v1/fields/{id}", byId(id)));
  await expect(titles).toHaveCount(4);
  await expect.poll(() => new URL(page.url()).search).toBe("?priority=low&not=priority");
});

test("a filter that names something gone, or nonsense, loses only that part", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Red apple", "Green apple", "Plum"] });
  const ripe = await label(owner, board, "Ripe", ["Red apple"]);
  const outsider = await account("Outsider");
  const screen = await open(
    owner,
    `${board.path}?q=apple&label=${ripe},x&assignee=${outsider.user.id}&due=soon&lanes=7`,
  );
  await expect(screen.titles("To do")).toHaveText(["Red apple"]);
  await expect(screen.toasts()).toContainText("The filter has changed");

  await unwrap(owner.api.DELETE("/api/v1/labels/{id}", byId(ripe)));
  await expect(screen.titles("To do")).toHaveText(["Red apple", "Green apple"]);
  expect(new URL(screen.page.url()).search).toBe("?q=apple");
});

test("a new card that the filters hide says where it went", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const screen = await open(owner, `${board.path}?q=apple`);
  await screen.button("Add card").click();
  await screen.page.keyboard.type("Red apple\nPlum\n");
  await expect(screen.toasts()).toContainText(`${board.key}-2 is in To do, hidden by the filters`);
  await expect(screen.toasts()).not.toContainText(`${board.key}-1`);
  await expect(screen.titles("To do")).toHaveText(["Red apple"]);
  await screen.settle();
  const releasePear = await screen.hold(`**/boards/${board.id}/cards?*`); // so that the later card is heard of first
  await screen.page.keyboard.insertText("• Pear\n• Fig");
  await screen.press("Enter");
  await expect(screen.toasts()).toContainText(`${board.key}-4 is in To do, hidden by the filters`);
  releasePear();
  await screen.settle();
  await screen.button("Open").click(); // there is one toast for all of them
  await expect(screen.dialog(/-4$/)).toBeVisible();
  await expect(screen.field("Title")).toHaveValue("Fig");
});

test("on a laptop, every control stays in sight beside the filters that are set", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const viewport = { width: 1100, height: 700 };
  const screen = await open(owner, `${board.path}?assignee=none&due=overdue&sort=due`, { viewport });
  await expect(screen.page.locator(".filter-bar > .button").last()).toBeInViewport({ ratio: 1 });
});

test("132 matches page in as 132 distinct cards while someone else moves them", async ({ owner, open, site }) => {
  const matches = numbered(132, "Match");
  const board = await owner.createBoard({
    Backlog: matches.flatMap((title, index) => (index % 6 ? title : [`Other ${index}`, title])),
  });
  const screen = await open(owner, `${board.path}?q=match`, { server: site.second });
  const list = screen.column("Backlog").locator(".card-list");

  // The second page is read, and reaches the browser only after cards have crossed its edges both ways.
  await screen.route(
    "**/columns/*/cards?*",
    async (route) => {
      const response = await route.fetch();
      await board.move("Match 100", "Backlog", { before_id: board.cardId("Match 1") });
      await board.move("Match 2", "Backlog");
      await board.move("Match 50", "Backlog", { after_id: board.cardId("Match 90") });
      await expect(screen.card("Match 50")).toHaveCount(0);
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  const delivered = screen.page.waitForResponse("**/columns/*/cards?*");
  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await delivered;

  const seen: string[] = [];
  await list.evaluate((element) => element.scrollTo(0, 0));
  await expect(screen.card("Match 100")).toBeInViewport();
  await expect(async () => {
    const rows = await list.evaluate((element) => {
      element.scrollTo(
        0,
        (element.querySelector("li:last-child")?.getBoundingClientRect().top ?? 0) -
          element.getBoundingClientRect().top +
          element.scrollTop,
      );
      return [...element.querySelectorAll("li")].map(
        (row) => [Number(row.dataset.index), row.querySelector(".card-face-title")?.textContent ?? ""] as const,
      );
    });
    for (const [index, title] of rows) seen[index] = title;
    expect(seen).toHaveLength(132);
  }).toPass({ intervals: [20] });

  expect(seen).toEqual((await board.titles("Backlog")).filter((title) => title.startsWith("Match")));
  await expect(screen.count("Backlog")).toHaveText("132");
});

test("a filter typed while offline leaves the board, and applies when the server is back", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, board.path, { prepare: ({ page }) => page.clock.install() });
  const notice = screen.page.getByText("not applied yet");
  await expect(screen.connection()).toHaveText("Live");
  await screen.page.context().setOffline(true);
  const requests = screen.recordRequests();
  await screen.field("Filter cards").fill("alp");

  // The fourth request comes only after the first three have ended in an error.
  await expect(async () => {
    await screen.page.clock.runFor(1_000);
    expect(requests.filter((request) => request.endsWith("/view")).length).toBeGreaterThan(3);
  }).toPass({ intervals: [50] });
  await expect(notice).toBeVisible();
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Beta"]);
  await expect(screen.field("Filter cards")).toBeFocused();

  await screen.page.context().setOffline(false);
  await expect(screen.titles("To do")).toHaveText(["Alpha"]);
  await expect(notice).toBeHidden();
});
