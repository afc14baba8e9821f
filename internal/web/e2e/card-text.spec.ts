import { expect, test } from "./harness";

test("typed text survives a 409, a closed dialog and a reload", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.button("Add a description").click();
  await screen.field("Description").fill("Mine");

  const release = await screen.hold(`**/cards/${board.cardId("Alpha")}`);
  await screen.button("Save").click();
  await board.edit("Alpha", { description: "Theirs" });
  const refusal = screen.page.waitForResponse((response) => response.status() === 409);
  release();
  await refusal;
  await expect(screen.dialog(/#1/).getByRole("blockquote")).toHaveText("Theirs");
  await expect(screen.field("Description")).toHaveValue("Mine");

  await screen.button("Close").click();
  await screen.card("Alpha").click();
  await expect(screen.field("Description")).toHaveValue("Mine");
  await screen.page.reload();
  await expect(screen.field("Description")).toHaveValue("Mine");

  await screen.button("Save mine instead").click();
  await expect(screen.button("Edit description")).toBeVisible();
  expect((await board.card("Alpha")).description).toBe("Mine");
});

test("a title changed by someone else shows at once, and does not stop our description", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.button("Add a description").click();
  await screen.field("Description").fill("Mine");

  await board.edit("Alpha", { title: "Renamed" });
  await expect(screen.field("Title")).toHaveValue("Renamed");
  await screen.button("Save").click();
  await expect.poll(() => board.card("Alpha")).toMatchObject({ title: "Renamed", description: "Mine" });
});

test("a save that ends after another card was opened goes to its own card", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const screen = await open(owner, `${board.path}?card=${board.cardId("Alpha")}`);
  await screen.field("Title").fill("Alpha, renamed");
  const release = await screen.hold(`**/cards/${board.cardId("Alpha")}`);
  await screen.page.keyboard.press("Escape");
  await screen.card("Beta").click();
  await expect(screen.field("Title")).toHaveValue("Beta");

  release();
  await expect(screen.titles("To do")).toHaveText(["Alpha, renamed", "Beta"]);
  await expect(screen.field("Title")).toHaveValue("Beta");
});

test("Markdown is drawn, and markup in it stays text", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const text =
    "**Bold** <b>raw</b> [script](javascript:void(0)) [docs](/docs) ![chart](/chart.png)\n\n| A |\n|---|\n| 1 |";
  await board.addCard("To do", "<i>Alpha</i>", text);
  const screen = await open(owner, `${board.path}?card=${board.cardId("<i>Alpha</i>")}`);

  const shown = screen.page.locator(".markdown");
  await expect(shown.locator("strong")).toHaveText("Bold");
  await expect(shown.getByRole("cell")).toHaveText("1");
  await expect(shown).toContainText("<b>raw</b>");
  await expect(shown.getByRole("link")).toHaveText(["docs", "chart"]);
  await expect(shown.locator("img, b")).toHaveCount(0);
  await expect(screen.titles("To do")).toHaveText(["<i>Alpha</i>"]);
});
