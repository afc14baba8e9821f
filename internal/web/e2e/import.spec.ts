import { readFile } from "node:fs/promises";
import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";
import type { Screen } from "./harness/screen";

async function chooseFile(screen: Screen, name: string, content: string | Buffer) {
  await screen.button("Import").click();
  const buffer = typeof content === "string" ? Buffer.from(content) : content;
  await screen.page.getByLabel("Exported file").setInputFiles({ name, mimeType: "text/plain", buffer });
}

async function importAndOpen(screen: Screen) {
  await expect(screen.button("Import board")).toBeEnabled();
  await screen.button("Import board").click();
  await screen.page.getByRole("link", { name: "Open board" }).click();
}

test("the preview asks about what it cannot guess, and the board follows the answers", async ({ owner, open }) => {
  const screen = await open(owner, "/");
  const file = "Key;Chore;Status;Due;Assignee\nHOME-7;Café visit;Limbo;01/02/2031;Neighbour\nHOME-70;Sweep;Done;;\n";
  await chooseFile(screen, "chores.csv", Buffer.from(file, "latin1"));
  const alert = screen.dialog("Import chores.csv").getByRole("alert");

  await expect(alert).toContainText("Line 2 is not UTF-8");
  await screen.page.mouse.click(5, 5); // beside the dialog, which stays
  await screen.page.getByLabel("Encoding").selectOption("windows-1252");
  await expect(alert).toContainText("looks like the title");
  await screen.button(/^Chore becomes/).click();
  await screen.page.getByRole("option", { name: "Title", exact: true }).click();
  await expect(alert).toContainText("1 February 2031");
  await expect(screen.button("Import board")).toBeDisabled();
  await expectNoViolations(screen);
  await screen.page.getByLabel("Date order").selectOption("dmy");
  await screen.choose(/^Kind of Limbo/, "In progress");
  await screen.page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await expect(screen.field("Board name")).toHaveValue("chores");
  await importAndOpen(screen);

  await expect(screen.column("Limbo").locator(".kind-icon").first()).toHaveAttribute("data-kind", "doing");
  await expect(screen.card("Café visit")).toContainText(/HOME-7.*Feb 1/);
  await screen.card("Café visit").click();
  await expect(screen.dialog(/chores/)).toContainText(/HOME-7.*Neighbour/);
  const id = Number(/boards\/(\d+)/.exec(screen.page.url())?.[1]);
  const board = await owner.api.GET("/api/v1/boards/{id}", { params: { path: { id } } });
  expect(board.data?.time_zone).toBe("Asia/Tokyo");
});

test("a long import shows how far it has come, and can be stopped", async ({ owner, open }) => {
  const screen = await open(owner, "/", phone);
  await chooseFile(screen, "many.csv", `Title,Status\n${"Card,Open\n".repeat(40_000)}`);
  const status = screen.page.locator(".import-status");
  await expect(status).toContainText("40,000 cards");
  await screen.button("Import board").click();

  await expect(status).toContainText(/\d,\d00 of 40,000 cards/);
  const hungUp = screen.page.waitForEvent("requestfailed", (request) => request.url().includes("/imports/stream"));
  await screen.button("Stop").click();
  await hungUp;
  await expect(screen.button("Import board")).toBeEnabled();
  await expect(status).toHaveText("Spreadsheet: 1 column, 40,000 cards");
  await screen.button("Back").dblclick();
  await expect(screen.dialog("Import a board")).toBeVisible();
});

test("a board is exported, and comes back from its file", async ({ owner, open }) => {
  const board = await owner.createBoard({ Ideas: ["=1+1", "Second"] }, "Sums");
  const upload = { params: { path: { id: board.cardId("Second") }, query: { name: "plan.txt" } }, body: "The plan" };
  await unwrap(owner.api.POST("/api/v1/cards/{id}/attachments", upload));
  const screen = await open(owner, board.path);
  const exported = async (item: string) => {
    const [download] = await Promise.all([screen.page.waitForEvent("download"), screen.choose("Export", item)]);
    const bytes = await readFile(await download.path());
    return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
  };

  expect(await exported("Cards (CSV)")).toMatchObject({ name: "Sums.csv", text: expect.stringContaining("'=1+1") });
  await screen.page.goto(`${screen.page.url()}?q=second`);
  await expect(screen.card("=1+1")).toBeHidden();
  expect((await exported("This view (CSV)")).text.trim().split("\n").slice(1)).toEqual([
    expect.stringContaining("Second"),
  ]);
  expect((await exported("Stage dates (CSV)")).text).toContain("ID,Name,Ideas");
  expect((await exported("Without files (JSON)")).text).toContain('"name":"plan.txt"');
  const { name, bytes } = await exported("Whole board, with files (zip)");

  const home = await open(owner, "/");
  await chooseFile(home, name, bytes);
  await expect(home.page.getByText("Laneway export: 1 column, 2 cards, 1 file, 1 warning")).toBeVisible();
  await expect(home.page.getByText(/The key SUM\d* is or was in use here/)).toBeVisible();
  await home.field("Board name").fill("Sums again");
  await importAndOpen(home);
  await expect(home.page.getByRole("heading", { name: "Sums again" })).toBeVisible();
  await expect(home.titles("Ideas")).toHaveText(["=1+1", "Second"]);
  const copy = byId(Number(/boards\/(\d+)/.exec(home.page.url())?.[1]));
  expect((await unwrap(owner.api.GET("/api/v1/boards/{id}/storage", copy))).used).toBeGreaterThan(0);
});

test("a file with several boards offers them, and Planka and Trello's files ask for a sign-in", async ({
  owner,
  open,
}) => {
  const screen = await open(owner, "/");
  await screen.button("Import").click();
  await screen.button("Fetch from Planka…").click();
  await screen.field("Board’s address").fill("https://planka.invalid/projects/1");
  await screen.field("Password or API key").fill("key");
  await screen.button("Fetch board").click();
  await expect(screen.page.getByRole("alert")).toContainText("copy its address");
  await expectNoViolations(screen);
  await screen.button("Cancel").click();

  const buffer = await readFile("../transfer/testdata/deck.json");
  await screen.page.getByLabel("Exported file").setInputFiles({ name: "deck.json", mimeType: "text/plain", buffer });
  await expect(screen.field("Board name")).toHaveValue("Yard");
  await screen.page.getByLabel("Board in the file").selectOption("Shed");
  await expect(screen.field("Board name")).toHaveValue("Shed");
  await importAndOpen(screen);
  await expect(screen.column("To do")).toBeVisible();

  await screen.page.keyboard.press("ControlOrMeta+k");
  await screen.page.keyboard.type("Fetch files");
  await screen.page.getByRole("option", { name: "Fetch files from Trello" }).click();
  await screen.field("API key").fill("key");
  await screen.field("Token").fill("token");
  await screen.button("Fetch files").click();
  await expect(screen.dialog("Fetch files from Trello")).toContainText("0 files attached.");
});

test("a newer export updates the board that someone has open, and spares their edit", async ({
  owner,
  account,
  open,
}) => {
  const screen = await open(owner, "/");
  await chooseFile(screen, "trial.csv", "Key,Title,Status\nTRY-1,Mow,To do\nTRY-2,Rake,To do\n");
  await importAndOpen(screen);
  await expect(screen.titles("To do")).toHaveText(["Mow", "Rake"]);
  const id = Number(/boards\/(\d+)/.exec(screen.page.url())?.[1]);
  const colleague = await account("Trial Colleague");
  const member = { params: { path: { id, user_id: colleague.user.id } }, body: { role: "editor" } } as const;
  await unwrap(owner.api.PUT("/api/v1/boards/{id}/members/{user_id}", member));
  const rake = await unwrap(colleague.api.GET("/api/v1/keys/{key}", { params: { path: { key: "TRY-2" } } }));
  const body = { title: "Rake well", version: rake.version };
  await unwrap(colleague.api.PATCH("/api/v1/cards/{id}", { ...byId(rake.id), body }));
  const theirs = await open(colleague, `/boards/${id}`);

  await screen.choose("Board menu", "Import a newer export");
  const buffer = Buffer.from("Key,Title,Status\nTRY-1,Mow,Done\nTRY-2,Rake more,To do\nTRY-3,Sow,To do\n");
  await screen.page.getByLabel("Exported file").setInputFiles({ name: "later.csv", mimeType: "text/csv", buffer });
  const section = (name: string | RegExp) => screen.page.getByRole("region", { name });
  await expect(section(/kept as it is here/)).toContainText("Title: “Rake well” here, “Rake more” in the file");
  await expect(section("What will change")).toContainText(/Column: from “To do” to “Done”.*New card in To do/);
  await expect(screen.field("Board name")).toHaveCount(0);
  await expectNoViolations(screen);
  await screen.route(/imports\/stream/, (route) => route.abort(), { times: 1 });
  await screen.button("Update board").dblclick();

  await expect(theirs.titles("To do")).toHaveText(["Rake well", "Sow"]);
  await expect(theirs.titles("Done")).toHaveText(["Mow"]);
  await expect(screen.dialog("Board updated")).toContainText(/New cards1Updated1Unchanged1Conflicts1/);
  await expect(screen.dialog("Board updated")).toContainText("the update was sent again");
  await screen.dialog("Board updated").getByRole("button", { name: "Done" }).click();
  await expect(screen.titles("Done")).toHaveText(["Mow"]);
});
