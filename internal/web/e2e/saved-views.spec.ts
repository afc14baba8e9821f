import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import type { Screen } from "./harness/screen";

async function saveAs(screen: Screen, name: string, share: () => Promise<void>) {
  await screen.choose("Views", "Save as a new view…");
  await screen.field("Name").fill(name);
  await share();
  await screen.button("Save").click();
  await expect(screen.button(`Views: ${name}`)).toBeVisible();
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);
}

test("a shared view follows a colleague's changes, and has a feed until that is revoked", async ({
  owner,
  account,
  open,
  request,
}) => {
  const board = await owner.createBoard({ "To do": ["Late", "Undated"] });
  await board.edit("Late", { due_date: "2001-02-03" });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const [ours, theirs] = [await open(owner, `${board.path}?due=overdue&layout=table`), await open(editor, board.path)];

  await saveAs(ours, "Triage", () => ours.page.getByText("Everyone on the board").click());
  await theirs.choose("Views", "Triage");
  await expect(theirs.page.getByRole("rowheader")).toHaveText([`${board.key}-1`]);
  await theirs.choose(/^Due: /, "No due date");
  await theirs.choose("Views: Triage (changed)", "Save changes for everyone");
  await expect(ours.page.getByRole("rowheader")).toHaveText([`${board.key}-2`]);

  await ours.choose(/^Due: /, "Overdue");
  await ours.choose("Views: Triage (changed)", "Save changes for everyone");
  await ours.choose("Views: Triage", "Calendar feed…");
  await ours.button("Make an address").click();
  const address = await ours.field("Address").inputValue();
  expect(await (await request.get(address)).text()).toContain(`SUMMARY:${board.key}-1 Late\r\n`);
  await ours.button("Done").click();

  await ours.page.goto(new URL("/calendar-feeds", address).href);
  await ours.button("Revoke Triage").click();
  await ours.button("Revoke feed").click();
  await expect(ours.page.getByText("No feeds yet")).toBeVisible();
  expect((await request.get(address)).status()).toBe(404);

  await theirs.choose("Views: Triage", "Delete view…");
  await theirs.button("Delete view").click();
  await expect(theirs.button("Views")).toBeVisible();
});

test("a view keeps its layout, zoom and lanes, and each reader their own dates", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Launch"] });
  await board.edit("Launch", { due_date: "2040-03-12", priority: "high" });
  const editor = await account("Second Editor");
  await board.addMember(editor, "editor");
  const ours = await open(owner, `${board.path}?layout=timeline&zoom=quarters&date=2040-03-01`);
  const theirs = await open(editor, board.path);
  await expect(ours.button(/^Sort/)).toHaveCount(0);

  await saveAs(ours, "Plan", () => ours.page.getByText("Everyone on the board").click());
  await theirs.choose("Views", "Plan");
  await expect(theirs.button("Zoom: Quarters")).toBeVisible();
  await theirs.choose("Layout: Timeline", "Calendar");
  await theirs.choose("Views: Plan (changed)", "Save changes for everyone");
  await expect(ours.page.locator('[data-day="2040-03-12"] .date-chip')).toHaveText("Launch");

  await theirs.choose("Layout: Calendar", "Board");
  await theirs.choose("Swimlanes", "Priority");
  await theirs.choose("Views: Plan (changed)", "Save changes for everyone");
  await expect(ours.page.getByRole("group", { name: "High" })).toContainText("Launch");
});

test("a team's view across boards shows each person their own, and stays current", async ({ owner, account, open }) => {
  const colleague = await account("Team Colleague");
  const shared = await owner.createBoard({ "To do": ["Late", "Slipping"] });
  const own = await owner.createBoard({ "To do": ["Private"] }, "Own");
  await shared.edit("Late", { due_date: "2001-02-03" });
  await own.edit("Private", { due_date: "2001-02-04" });
  const team = await unwrap(owner.api.POST("/api/v1/teams", { body: { name: "Day Shift" } }));
  const member = { params: { path: { id: team.id, user_id: colleague.user.id } }, body: {} };
  await unwrap(owner.api.PUT("/api/v1/teams/{id}/members/{user_id}", member));
  const params = { path: { id: shared.id, team_id: team.id } };
  await unwrap(owner.api.PUT("/api/v1/boards/{id}/teams/{team_id}", { params, body: { role: "editor" } }));
  const [ours, theirs] = [await open(owner, "/all-cards"), await open(colleague, "/my-cards")];
  const rows = ({ page }: Screen) => page.getByRole("list", { name: "Cards" }).getByRole("link");

  await ours.choose("Due", "Overdue");
  await expect(rows(ours)).toHaveText(["Late", "Private"]);
  await saveAs(ours, "Overdue", () => ours.choose(/^Who sees it/, "Day Shift"));
  await theirs.page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Overdue" }).click();
  await expect(rows(theirs)).toHaveText(["Late"]);
  await expectNoViolationsInBothThemes(ours);

  await ours.button("Boards").click();
  await ours.page.getByRole("option", { name: "My teams" }).click();
  await ours.press("Escape");
  await expect(rows(ours)).toHaveText(["Late"]);
  await rows(theirs).click();
  await theirs.dialog(`${shared.key}-1`).getByRole("textbox", { name: "Title" }).fill("Later");
  await theirs.press("Enter");
  await shared.edit("Slipping", { due_date: "2001-01-01" });
  await expect(rows(ours)).toHaveText(["Slipping", "Later"], { timeout: 10_000 });

  await shared.assign("Slipping", colleague);
  await ours.page.goto(new URL(`/teams/${team.id}`, ours.page.url()).href);
  await ours.page.getByRole("link", { name: "Open cards of Team Colleague" }).click();
  await expect(ours.button("Assignee: Team Colleague")).toBeVisible();
  await expect(rows(ours)).toHaveText(["Slipping"]);

  await ours.button("More").click();
  await ours.page.getByRole("group", { name: "Assignee" }).getByRole("button", { name: "Test: is" }).click();
  await ours.page.getByRole("menuitemradio", { name: "is not" }).click();
  await expect(rows(ours)).toHaveText(["Later", "Private"]);
  await expect(ours.page.getByRole("menu")).toHaveCount(0);
  await ours.press("Escape");
  await expect(ours.button("Assignee: Not: Team Colleague")).toBeVisible();
});
