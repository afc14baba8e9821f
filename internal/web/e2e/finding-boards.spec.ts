import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { expectNoViolationsInBothThemes } from "./harness/axe";

test("an owner opens a board, and colleagues find it or follow a link, and join", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Order the cake"] }, "Summer party");
  const [ours, theirs] = [await open(owner, board.path), await open(await account("Finder"), "/", phone)];
  const offer = theirs.page.getByRole("region", { name: "Open to join" }).getByRole("listitem");
  await expect(theirs.page.getByRole("heading", { name: "Start with a board" })).toBeVisible();
  await expect(offer).toHaveCount(0);

  await ours.choose("Board menu", "Settings");
  await ours.page.getByLabel("Description").fill("Food & <b>music</b>");
  await ours.page.getByRole("button", { name: /^Colour/ }).click();
  await ours.page.getByRole("menuitemradio", { name: "Teal" }).click();
  await ours.page.getByRole("button", { name: /^Visibility/ }).click();
  await ours.page.getByRole("menuitemradio", { name: /commenter/ }).click();
  await expect(ours.page.getByRole("menu")).toHaveCount(0);
  await ours.button("Save").click();

  await expect(offer).toContainText("Summer party1 member · Food & <b>music</b>");
  await expect(offer.locator(".avatar")).toHaveAttribute("data-color", "teal");
  await theirs.button("Join as commenter").dblclick();
  await expect(theirs.titles("To do")).toHaveText(["Order the cake"]);

  const link = `${board.path}?card=${board.cardId("Order the cake")}`;
  const linked = await open(await account("Linked"), link, { prepare: async () => {} });
  await expect(linked.page.getByRole("heading", { name: "Summer party" })).toBeVisible();
  await linked.button("Join as commenter").click();
  await expect(linked.page.getByRole("dialog")).toContainText("Order the cake");
  await expect(linked.page.locator(".connection")).toHaveText("Live");

  await ours.button("Members").click();
  await expect(ours.dialog("Members")).toContainText("anyone but guests can join as commenter");
  await ours.button("Remove Finder").click();
  await expect(ours.dialog("Remove Finder?")).toContainText("they can join it again, as commenter");
  await ours.button("Cancel").click();
  await ours.dialog("Members").getByRole("button", { name: "Close" }).click();

  // The site is shared, so its other tests must not find this board.
  await ours.choose("Board menu", "Settings");
  await ours.page.getByRole("button", { name: /^Visibility/ }).click();
  await ours.page.getByRole("menuitemradio", { name: "Private" }).click();
  await ours.button("Save").click();
  await expect(ours.page.getByRole("dialog")).toHaveCount(0);
  await linked.page.keyboard.press("Escape");
  await linked.page.getByRole("link", { name: "All boards" }).click();
  await expect(linked.page.locator(".row small")).toHaveText("1 card · 3 members · Food & <b>music</b>");
});

test("500 boards are grouped, searched, starred and recalled", async ({ owner, site, open }) => {
  const team = await unwrap(owner.api.POST("/api/v1/teams", { body: { name: `Design ${owner.user.id}` } }));
  await site.sql(`
    SELECT create_board(${owner.user.id}, 'Project ' || n) FROM generate_series(1, 500) n;
    SELECT set_team_grant(user_id, id, ${team.id}, 'editor'), edit_board(user_id, id, '{"description": "Façades and logos"}')
    FROM boards JOIN members ON board_id = id WHERE user_id = ${owner.user.id} AND name LIKE 'Project 7_'`);
  const screen = await open(owner, "/");
  const { page } = screen;
  const section = (name: string) => page.getByRole("region", { name }).getByRole("link");
  const sidebar = page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: /^Project/ });

  await expect(section(team.name)).toHaveCount(10);
  await expect(section("Other boards")).toHaveCount(20);
  await expect(sidebar).toHaveCount(12);
  await screen.button("Show all 490").click();
  await expect(section("Other boards")).toHaveCount(490);
  await screen.button("Show fewer").click();

  await screen.press("f");
  await page.keyboard.type("facade 77");
  await expect(page.locator(".row-link")).toHaveText(["Project 77"]);
  await screen.press("Enter", "Enter");
  await expect(page.getByRole("heading", { name: "Project 77" })).toBeVisible();
  await expect(sidebar.last()).toHaveText("Project 77");
  await page.goBack();
  await expect(page.locator(".row-link")).toHaveText(["Project 77"]);
  await page.getByRole("searchbox").fill("nothing");
  await expect(page.getByText("No board matches “nothing”.")).toBeVisible();
  await page.getByRole("searchbox").clear();
  await expect(section("Recent")).toHaveText(["Project 77"]);

  await screen.button("Star Project 72").click();
  await expect(section("Starred")).toHaveText(["Project 72"]);
  await expect(sidebar.first()).toHaveText("Project 72");
  await expectNoViolationsInBothThemes(screen);

  await screen.press("/");
  const found = page.getByRole("group", { name: "Boards" }).getByRole("option");
  await expect(found).toHaveCount(12);
  await page.keyboard.type("project 7");
  await expect(found.nth(0)).toHaveText("Project 7");
  await expect(found.nth(2)).toHaveText("Project 77");
  await found.nth(1).click();
  await expect(screen.button("Star")).toHaveAttribute("aria-pressed", "true");
  await screen.button("Star").click();
  await expect(page.getByText("Starred", { exact: true })).toHaveCount(0);
});
