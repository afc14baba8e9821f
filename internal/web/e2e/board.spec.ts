import { expect, test } from "./harness";

test("a board is created, renamed, archived, restored and deleted", async ({ owner, open }) => {
  const screen = await open(owner, "/");
  await screen.button("New board").click();
  await screen.field("Name").fill("Draft");
  await screen.button("Create board").click();
  await expect(screen.columnNames()).toHaveText(["To do", "Doing", "Done"]);

  await screen.choose("Board menu", "Rename board");
  await screen.field("Board name").fill("Launch");
  await screen.page.keyboard.press("Enter");
  await expect(screen.page.getByRole("heading", { level: 1 })).toHaveText("Launch");

  await screen.choose("Board menu", "Archive board");
  await expect(screen.button("Add card")).toHaveCount(0);
  await screen.button("Restore board").click();
  await expect(screen.button("Add card")).toHaveCount(3);

  await screen.choose("Board menu", "Archive board");
  await screen.page.getByRole("link", { name: "All boards" }).click();
  await screen.button("Delete Launch").click();
  await screen.button("Delete board").click();
  await expect(screen.page.getByRole("heading", { name: "Start with a board" })).toBeVisible();
});

test("columns are added, renamed, reordered, archived, restored and deleted", async ({ owner, open }) => {
  const board = await owner.createBoard({ One: ["Alpha"], Two: [] });
  const screen = await open(owner, board.path);

  await screen.button("Add column").click();
  await screen.field("Column name").fill("Third");
  await screen.page.keyboard.press("Enter");
  await screen.choose("Menu of Third", "Rename");
  await screen.field("Column name").fill("Three");
  await screen.page.keyboard.press("Enter");
  await screen.choose("Menu of Three", "Finished");
  await expect(screen.column("Three").locator("[data-kind=done]")).toBeVisible();

  await screen.choose("Menu of Three", "Move left");
  await expect(screen.columnNames()).toHaveText(["One", "Three", "Two"]);
  await screen.drag(screen.column("One").getByRole("heading"), screen.column("Two"), { x: 0.8 });
  await expect(screen.columnNames()).toHaveText(["Three", "Two", "One"]);

  await screen.choose("Menu of One", "Archive column");
  await screen.choose("Menu of Two", "Archive column");
  await screen.button("Archive").click();
  await screen.button("Restore One").click();
  await screen.button("Delete Two").click();
  await screen.button("Delete column").click();
  await expect(screen.dialog("Archive").getByRole("listitem")).toHaveCount(0);
  await expect(screen.columnNames()).toHaveText(["Three", "One"]);
  await expect(screen.titles("One")).toHaveText(["Alpha"]);
});

test("cards are added, archived, restored and deleted", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const screen = await open(owner, board.path);

  await screen.button("Add card").click();
  await screen.page.keyboard.type("Alpha\nBeta\n");
  await expect(screen.titles("To do")).toHaveText(["Alpha", "Beta"]);
  await screen.button("Add a card at the top of To do").click();
  await screen.page.keyboard.type("Urgent\n");
  await expect(screen.titles("To do")).toHaveText(["Urgent", "Alpha", "Beta"]);

  for (const title of ["Alpha", "Beta"]) {
    await screen.card(title).click();
    await screen.button("Archive card").click();
  }
  await expect(screen.count("To do")).toHaveText("1");
  await screen.button("Archive").click();
  await screen.button("Restore Alpha").click();
  await screen.button("Delete Beta").click();
  await screen.button("Delete card").click();
  await expect(screen.page.getByRole("heading", { name: "No archived cards" })).toBeVisible();
  await expect(screen.titles("To do")).toHaveText(["Urgent", "Alpha"]);
});

test("a card moves to another board", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const other = await owner.createBoard({ Inbox: [], Later: ["Gamma"] }, "Support");
  const screen = await open(owner, board.path);

  await screen.card("Alpha").click();
  await screen.button("Move to another board").click();
  await screen.choose("Column: Inbox", "Later");
  await screen.button("Move card").click();
  await expect(screen.toasts()).toContainText(/Moved to Support, as SUP\d*-2/);
  await expect(screen.titles("To do")).toHaveText(["Beta"]);
  expect(await other.titles("Later")).toEqual(["Gamma", "Alpha"]);
});

test("Enter that confirms an input method's word adds no card", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const screen = await open(owner, board.path);
  await screen.button("Add card").click();
  await screen.field("Card title").fill("日本");
  await screen.field("Card title").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await screen.page.keyboard.type("語\n");
  await expect(screen.titles("To do")).toHaveText(["日本語"]);
});
