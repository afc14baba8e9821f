import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { boardWithKinds, daysAfter, openCard, pick } from "./harness/card";

test("a card waits for its blockers, even those that its reader cannot see", async ({ owner, account, open }) => {
  const colleague = await account("Colleague");
  const board = await boardWithKinds(owner, ["Launch", "Write the announcement", "Brief support"]);
  const hidden = await boardWithKinds(owner, ["Sign the merger"], "Secrets");
  await board.addMember(colleague, "editor");
  await board.assign("Launch", colleague);
  const theirs = await open(colleague, board.path);
  const mine = await openCard(open, owner, board, "Launch");
  const links = mine.page.getByRole("region", { name: "Links" });
  await expect(links).toHaveCount(0);

  await pick(mine, "Link a card", "Sign the merger");

  // A pasted address can mean only one card, so Enter need not wait for it.
  const release = await mine.hold("**/search?*");
  await mine.button("Link a card").click();
  await mine.page.keyboard.insertText(mine.page.url().replace(/card=.*/, `card=${board.key}-2`));
  await mine.press("Enter");
  release();
  await expect(theirs.card("Launch")).toContainText("2 blockers");
  for (const title of ["Brief support", "Write the announcement"]) {
    await mine.button("Link a card").click();
    await mine.button("Blocks").click();
    await mine.page.keyboard.type(title);
    await mine.page.getByRole("option", { name: title }).click();
  }
  await expect(mine.toasts()).toContainText("That would make a cycle");
  await expect(links.getByRole("list", { name: "Blocks" }).getByRole("link")).toHaveText(["Brief support"]);
  await expect(theirs.card("Brief support")).toContainText("1 blocker");

  await mine.button("Unlink Write the announcement").click();
  await expect(theirs.card("Launch")).toContainText("1 blocker");
  await mine.button("Undo").click();
  await expect(theirs.card("Launch")).toContainText("2 blockers");

  await board.move("Write the announcement", "Done");
  await hidden.move("Sign the merger", "Done");
  await expect(theirs.card("Launch")).not.toContainText("blocker");
  await theirs.card("Launch").click();
  await expect(theirs.page.getByRole("list", { name: "Blocked by" })).toContainText("A card that you cannot see");
  await theirs.page.getByRole("tab", { name: "History" }).click();
  await expect(theirs.page.getByRole("dialog")).toContainText("Someone cleared its last blocker");
  await expect(theirs.page.getByRole("dialog")).toContainText(
    "added the blocker a card that was deleted or that you cannot see",
  );
  await expect(theirs.page.locator("body")).not.toContainText("merger");
  await theirs.page.goto(new URL("/inbox", theirs.page.url()).href);
  await expect(theirs.page.getByText("It is no longer blocked by other work")).toBeVisible();
});

test("on a phone, a list that is typed into stays clear of the keyboard", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Launch", "Rehearse"] });
  const screen = await openCard(open, owner, board, "Launch", phone);
  await screen.button("Link a card").tap();
  await screen.page.keyboard.type("rehearse");
  await screen.page.setViewportSize({ ...phone.viewport, height: 400 });
  await expect(screen.page.getByRole("combobox")).toBeInViewport({ ratio: 1 });
  await expect(screen.page.getByRole("option")).toBeInViewport({ ratio: 1 });
  await screen.page.getByRole("option").tap();
  await expect(screen.page.getByRole("list", { name: "Blocked by" })).toContainText("Rehearse");
});

test("a new card's title can name people, labels, a priority and a date", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["First"] });
  await unwrap(owner.api.POST("/api/v1/boards/{id}/labels", { ...byId(board.id), body: { name: "Bug" } }));
  const { today } = await unwrap(owner.api.GET("/api/v1/boards/{id}", byId(board.id)));
  const mine = await open(owner, board.path, { permissions: ["clipboard-read", "clipboard-write"] });
  const terms = mine.page.locator(".quick-terms").getByRole("button");
  async function paste(text: string) {
    await mine.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await mine.press("ControlOrMeta+v");
  }

  await mine.button("Add card").click();
  await mine.page.keyboard.type("Fix #12 tomorrow @me #bug !high");
  await expect(terms).toContainText([owner.user.name, "Bug", "High priority", "Due"]);
  const created = mine.page.waitForResponse(/columns\/\d+\/cards$/);
  await mine.press("Enter");
  expect(await (await created).json()).toMatchObject({
    title: "Fix #12",
    assignee_ids: [owner.user.id],
    label_ids: [expect.any(Number)],
    priority: "high",
    due_date: daysAfter(today, 1),
  });
  await expect(mine.card("Fix #12")).toContainText("Tomorrow");

  // What was pasted or declined stays in the title, also through a refusal and a reload.
  await paste("Rename #bug");
  await mine.page.keyboard.type(" !low friday");
  await mine.button(/Keep “friday” in the title/).click();
  await mine.refuse(/columns\/\d+\/cards$/);
  await mine.press("Enter");
  await expect(mine.field("Card title")).toHaveValue("Rename #bug !low friday");
  await mine.page.reload();
  await expect(terms).toHaveText([/^Low priority/]);
  await mine.press("Enter");
  await paste("Ask @me\nShip !high tomorrow");
  await expect(terms).toHaveCount(0);
  await mine.press("Enter");
  await expect
    .poll(() => board.titles("To do"))
    .toEqual(["First", "Fix #12", "Rename #bug friday", "Ask @me", "Ship !high tomorrow"]);
});
