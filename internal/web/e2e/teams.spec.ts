import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import type { Screen } from "./harness/screen";

const row = ({ page }: Screen, name: string) => page.getByRole("listitem").filter({ hasText: name });

test("a team is made, given a board, mentioned, left and deleted, all while watching", async ({
  owner,
  account,
  open,
  site,
}) => {
  const colleague = await account("Team Colleague");
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const ours = await open(owner, "/teams");
  const theirs = await open(colleague, "/teams", { server: site.second });

  await ours.button("New team").click();
  await ours.field("Name").fill("Night Shift");
  await ours.press("Enter");
  await ours.button("Add people").click();
  await ours.page.getByRole("combobox", { name: "People" }).fill(colleague.user.email);
  await ours.page.getByRole("option", { name: "Team Colleague" }).dblclick();
  await expect(ours.page.getByRole("option", { selected: true })).toContainText("Team Colleague");
  await ours.press("Escape");
  await expect(ours.page.getByRole("region", { name: "2 members" })).toBeVisible();
  await theirs.page.getByRole("region", { name: "Your teams" }).getByRole("link", { name: "Night Shift" }).click();
  await expect(row(theirs, "Owner")).toContainText("Maintainer");
  await expect(theirs.button("Add people")).toHaveCount(0);

  await ours.button("Leave this team").click();
  await ours.button("Leave team").click();
  await expect(ours.page.getByRole("alert")).toContainText("needs an active maintainer");
  await ours.button("Cancel").click();
  await expectNoViolationsInBothThemes(ours);

  await ours.page.getByRole("navigation").getByRole("link", { name: "Roadmap" }).click();
  await ours.button("Members").click();
  await ours.button("Add a team").click();
  await ours.page.getByRole("option", { name: "Night Shift" }).click();
  await ours.choose(/^Role of the team Night Shift/, "Commenter");
  await expect(row(ours, "Team Colleague")).toContainText("Commenter through Night Shift");
  await expect(ours.button("Remove Team Colleague")).toHaveCount(0);
  await ours.choose(/^Role of Team Colleague/, "Editor");
  await expect(row(ours, "Team Colleague")).toContainText("Editor in person · Commenter through Night Shift");
  await expectNoViolationsInBothThemes(ours);
  await ours.button("Remove Team Colleague").click();
  await ours.button("Remove role").click();
  await expect(ours.button("Role of Team Colleague: Commenter")).toBeVisible();

  await theirs.page.getByRole("main").getByRole("link", { name: "Roadmap" }).click();
  await theirs.card("Alpha").click();
  await theirs.button("Write a comment…").click();
  await expect(theirs.field("New comment")).toBeFocused();
  await theirs.page.keyboard.type("Over to @nig");
  await expect(theirs.page.getByRole("option")).toContainText("Night Shift (team)");
  await theirs.press("Enter", "Control+Enter");
  await expect(theirs.page.getByRole("article").locator("mark")).toHaveText(/^@night-shift/);
  expect((await unwrap(owner.api.GET("/api/v1/inbox"))).items.map(({ kind }) => kind)).toEqual(["mention"]);

  await ours.page.getByRole("link", { name: "Night Shift" }).click();
  await ours.choose("Team menu", "Delete team");
  await ours.button("Delete team").click();
  await expect(ours.page.getByRole("heading", { name: "Teams", level: 1 })).toBeVisible();
  await expect(theirs.page.getByRole("heading", { name: "This board is not available" })).toBeVisible();
  expect(await board.titles("To do")).toEqual(["Alpha"]);
});

test("anyone in a large team can be found and assigned", async ({ owner, open, site }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const team = await unwrap(owner.api.POST("/api/v1/teams", { body: { name: "Everyone" } }));
  await site.sql(`
    INSERT INTO team_members SELECT ${team.id}, create_user(gen_random_uuid() || '@example.com', 'Zz Crowd ' || n, '', false)
    FROM generate_series(1001, 1150) n;
    INSERT INTO team_grants VALUES (${board.id}, ${team.id}, 'editor')`);
  const screen = await open(owner, board.path);

  await screen.button("Members").click();
  await expect(screen.page.getByRole("region", { name: "151 members" }).getByRole("listitem")).toHaveCount(50);
  await screen.field("Find members").fill("crowd 1150");
  await expect(screen.page.getByRole("region", { name: "151 members" }).getByRole("listitem")).toHaveCount(1);

  // Everyone who is online hears of any team's change, so it must not have them all read their boards again.
  const requests = screen.recordRequests();
  await unwrap(owner.api.PATCH("/api/v1/teams/{id}", { ...byId(team.id), body: { name: "All hands" } }));
  await expect(screen.page.getByRole("link", { name: "All hands" })).toBeVisible();
  expect(requests).not.toContain("GET /boards");
  await screen.button("Close").click();

  await screen.button("Activity").click();
  await screen.button("Person: Everyone").click();
  await screen.page.getByRole("combobox", { name: "Person" }).fill("crowd 1150");
  await screen.press("Enter");
  await expect(screen.button("Person: Zz Crowd 1150")).toBeFocused();
  await screen.button("Close").click();

  await screen.card("Alpha").click();
  await screen.button("Assign").click();
  await screen.page.getByRole("combobox").fill("crowd 1150");
  await screen.page.getByRole("option", { name: "Zz Crowd 1150" }).click();
  await expect.poll(async () => (await board.card("Alpha")).assignee_ids).toHaveLength(1);

  const list = await open(owner, "/");
  await expect(list.page.getByRole("main")).toContainText("151 members");
  await site.sql(
    `INSERT INTO team_members SELECT ${team.id}, create_user(gen_random_uuid() || '@example.com', 'Zz Late', '', false)`,
  );
  await expect(list.page.getByRole("main")).toContainText("152 members");
});
