import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId, type TestBoard } from "./harness/account";
import { boardWithKinds, openCard, pick } from "./harness/card";
import type { Screen } from "./harness/screen";

const tree = ({ page }: Screen) => page.getByRole("region", { name: "Children" });
const names = (screen: Screen) => tree(screen).getByRole("link");

async function chain(board: TestBoard, titles: string[]) {
  for (const [index, title] of titles.slice(1).entries()) {
    await board.edit(title, { parent_id: board.cardId(titles[index] ?? "") });
  }
}

async function expectShares(screen: Screen, shares: Record<string, number>) {
  for (const [title, share] of Object.entries(shares)) {
    await expect(screen.field(`Share of ${title}`)).toHaveValue(String(share));
  }
}

test("children are added, attached, weighed and detached, and progress follows across boards", async ({
  owner,
  open,
}) => {
  const board = await boardWithKinds(owner, ["Epic", "First"]);
  const other = await boardWithKinds(owner, ["Remote"], "Platform");
  await chain(board, ["Epic", "First"]);
  const screen = await openCard(open, owner, board, "Epic");

  await screen.button("Add a child").click();
  await screen.page.keyboard.type("Second");
  await screen.page.keyboard.press("Enter");
  await expect(screen.field("New child’s title")).toHaveValue("");
  await pick(screen, "Add an existing card", "Remote");
  await expect(names(screen)).toHaveText(["First", "Remote", "Second"]);
  await expectShares(screen, { First: 34, Remote: 33, Second: 33 });

  await screen.field("Share of Remote").fill("50");
  await screen.page.keyboard.press("Enter");
  await expectShares(screen, { First: 25, Remote: 50, Second: 25 });

  await other.edit("Remote", { estimate: 5 });
  await other.move("Remote", "Done");
  await board.edit("First", { estimate: 3, due_date: "2020-01-01" });
  await expect(tree(screen).locator(".tree-figures")).toHaveText(/1 of 3 done8 estimated1 overdue50%/);
  await expect(screen.card("Epic")).toContainText("1 of 3");

  await board.move("First", "Dropped");
  await expect(tree(screen).getByRole("listitem").first()).toContainText("Left out");
  await expect(tree(screen)).toContainText("1 of 2 done");

  await screen.button("Return Remote to the even split").click();
  await expectShares(screen, { Remote: 33 });
  await screen.button("Detach Remote").click();
  await expect(names(screen)).toHaveText(["First", "Second"]);
  await expect(tree(screen)).toBeFocused();
  await screen.button("Attach again").click();

  // This changes none of the parent's figures, so no frame tells of it.
  await expect(names(screen)).toHaveCount(3);
  await other.edit("Remote", { title: "Renamed" });
  await names(screen).getByText("Renamed").click();
  await expect(screen.dialog(/Platform/).getByRole("navigation", { name: "Ancestors" })).toHaveText("Epicon Roadmap");
});

test("putting A under B and B under A at once refuses one of them, and says why", async ({ owner, open }) => {
  const board = await boardWithKinds(owner, ["Alpha", "Beta"]);
  const screens = [await openCard(open, owner, board, "Alpha"), await openCard(open, owner, board, "Beta")];
  const releases: (() => void)[] = [];
  for (const [index, screen] of screens.entries()) {
    const [own, parent] = index === 0 ? ["Alpha", "Beta"] : ["Beta", "Alpha"];
    releases.push(await screen.hold(`**/cards/${board.cardId(own)}`));
    await pick(screen, "Set a parent", parent);
  }
  for (const release of releases) release();

  const outcome = async (screen: Screen) => {
    if ((await screen.toasts().textContent())?.includes("would make a cycle")) return "refused";
    return (await screen.button(/^Parent:/).isVisible()) ? "linked" : "waiting";
  };
  await expect.poll(async () => (await Promise.all(screens.map(outcome))).sort()).toEqual(["linked", "refused"]);
  const cards = [await board.card("Alpha"), await board.card("Beta")];
  expect(cards.filter(({ parent_id }) => parent_id !== null)).toHaveLength(1);
});

test("a deep tree shows its path, expands, and refuses a ninth level", async ({ owner, open }) => {
  const levels = Array.from({ length: 8 }, (_, index) => `Level ${index + 1}`);
  const board = await boardWithKinds(owner, levels);
  await chain(board, levels);
  const screen = await openCard(open, owner, board, "Level 8");
  const path = screen.page.getByRole("navigation", { name: "Ancestors" }).getByRole("link");
  await expect(path).toHaveText(levels.slice(0, -1));

  await screen.button("Add a child").click();
  await screen.page.keyboard.type("Level 9");
  await screen.page.keyboard.press("Enter");
  await expect(tree(screen).getByRole("alert")).toContainText("at most 8 levels");
  await expect(screen.field("New child’s title")).toHaveValue("Level 9");

  await path.first().click();
  await screen.button("Children of Level 2").click();
  await screen.button("Children of Level 3").click();
  await expect(names(screen)).toHaveText(levels.slice(1, 4));
});

test("a parent that is archived is marked so in its child's dialog", async ({ owner, open }) => {
  const board = await boardWithKinds(owner, ["Epic", "Task"]);
  await chain(board, ["Epic", "Task"]);
  const screen = await openCard(open, owner, board, "Task");
  const path = screen.page.getByRole("navigation", { name: "Ancestors" });
  await expect(path).toHaveText("Epic");

  await board.archive("Epic");
  await expect(path).toContainText("(archived)");
  await expect(screen.button("Parent: Epic (archived)")).toHaveText("Epic (archived)");

  await unwrap(owner.api.POST("/api/v1/cards/{id}/restore", byId(board.cardId("Epic"))));
  await expect(path).toHaveText("Epic");
});

test("a card that has a parent is moved only after asking, and can leave it", async ({ owner, open }) => {
  const board = await boardWithKinds(owner, ["Epic", "Saga", "Task"]);
  await chain(board, ["Saga", "Task"]);
  const screen = await openCard(open, owner, board, "Epic");
  const chip = screen.card("Task").locator(".card-face-parent");

  await pick(screen, "Add an existing card", "Task");
  await expect(screen.dialog("Move it under this card?")).toBeVisible();
  await expect(chip).toHaveText("Saga");
  await screen.button("Change its parent").click();
  await expect(chip).toHaveText("Epic");

  await names(screen).click();
  await screen.button("Parent: Epic").click();
  await screen.button("Remove the parent").click();
  await expect(chip).toHaveCount(0);
});

test("many children come a page at a time", async ({ owner, open }) => {
  const board = await boardWithKinds(owner, ["Epic"]);
  for (let index = 0; index < 55; index++) {
    const body = { title: `Child ${index}`, parent_id: board.cardId("Epic") };
    await unwrap(owner.api.POST("/api/v1/columns/{id}/cards", { ...byId(board.columnId("To do")), body }));
  }
  const screen = await openCard(open, owner, board, "Epic");
  await expect(names(screen)).toHaveCount(50);
  await screen.button("Show more children").click();
  await expectShares(screen, { "Child 54": 1.82 });
});

test("the far end of a link has no text for someone who cannot see it", async ({ owner, account, open }) => {
  const board = await boardWithKinds(owner, ["Middle"]);
  const closed = await boardWithKinds(owner, ["Secret parent", "Secret child"], "Secret board");
  await board.edit("Middle", { parent_id: closed.cardId("Secret parent") });
  await closed.edit("Secret child", { parent_id: board.cardId("Middle") });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");

  const screen = await openCard(open, editor, board, "Middle");
  for (const place of [screen.card("Middle"), tree(screen), screen.button(/^Parent:/)]) {
    await expect(place).toContainText("A card that you cannot see");
  }
  await closed.move("Secret child", "Done");
  await expect(tree(screen)).toContainText("1 of 1 done");
  await screen.page.getByRole("tab", { name: "History" }).click();
  await expect(screen.page.getByRole("tabpanel")).toContainText(
    "set the parent to a card that was deleted or that you cannot see",
  );
  expect(await screen.page.content()).not.toContain("Secret");

  await closed.addMember(editor, "viewer");
  await expect(screen.card("Middle")).toContainText("Secret parent");
});

test("parent chips share one request, and follow their parents with none", async ({ owner, open }) => {
  const board = await boardWithKinds(owner, ["Epic", "Saga", "One", "Two"]);
  await chain(board, ["Epic", "One"]);
  await chain(board, ["Saga", "Two"]);
  let requests: string[] = [];
  const prepare = async (screen: Screen) => {
    requests = screen.recordRequests();
  };
  const screen = await open(owner, board.path, { prepare });
  const chips = screen.page.locator(".card-face-parent");
  await expect(screen.connection()).toHaveText("Live");
  await expect(chips).toHaveText(["Epic", "Saga"]);
  expect(requests.filter((request) => request === "GET /cards")).toHaveLength(1);

  const later = screen.recordRequests();
  await board.move("One", "Done");
  await board.edit("Epic", { title: "Renamed" });
  await expect(chips).toHaveText(["Saga", "Renamed"]);
  await expect(screen.card("Renamed")).toContainText("1 of 1");
  expect(later.filter((request) => request.includes("/cards"))).toEqual([]);
});

test("cards on another board follow a colleague's changes, with no polling", async ({ owner, account, open }) => {
  const epics = await owner.createBoard({ "To do": ["Epic", "Step", "Blocker"] }, "Epics");
  const board = await owner.createBoard({ "To do": ["Task"] });
  const reader = await account("Reader");
  for (const each of [epics, board]) await each.addMember(reader, "viewer");
  await board.edit("Task", { parent_id: epics.cardId("Epic") });
  await epics.edit("Step", { parent_id: board.cardId("Task") });
  const path = { id: board.cardId("Task"), blocker_id: epics.cardId("Blocker") };
  await unwrap(owner.api.PUT("/api/v1/cards/{id}/blockers/{blocker_id}", { params: { path } }));
  const screen = await open(reader, `${board.path}?card=${path.id}`);
  const dialog = screen.page.getByRole("dialog");
  for (const title of ["Epic", "Step", "Blocker"])
    await expect(dialog.getByRole("link", { name: title })).toBeVisible();
  for (const name of ["Children of Task", "Blocked by"])
    await expect(dialog.getByRole("list", { name })).toHaveCSS("list-style-type", "none");

  await epics.edit("Epic", { title: "Saga" });
  await epics.edit("Step", { title: "Stride" });
  await epics.edit("Blocker", { title: "Hurdle", description: `Before ${board.key}-1` });
  await expect(screen.page.locator(".card-face-parent")).toHaveText("Saga");
  await expect(dialog.getByRole("link", { name: "Stride" })).toBeVisible();
  await expect(dialog.getByRole("link", { name: "Hurdle" })).toHaveCount(2);

  await epics.removeMember(reader);
  await expect(dialog.getByText(/Saga|Stride|Hurdle/)).toHaveCount(0);
});
