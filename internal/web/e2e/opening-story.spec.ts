import { join } from "node:path";
import { expect, test } from "./harness";

test("set up, import from Trello and drag; a second browser on a second instance sees it", async ({
  freshSite,
  open,
}) => {
  const first = await open(null, "/", { server: freshSite.first });
  await expect(first.page.getByRole("heading", { name: "Laneway is almost ready" })).toBeVisible();

  await first.page.goto(`${freshSite.first.url}/join${new URL(freshSite.setupLink).hash}`);
  await first.register("Admin", "admin@example.com");

  await first.button("Import").click();
  await first.page.getByLabel("Exported file").setInputFiles(join(import.meta.dirname, "trello-board.json"));
  await first.button("Import board").click();
  await expect(first.dialog("Board imported")).toContainText(/Columns4Cards4/);
  await first.page.getByRole("link", { name: "Open board" }).click();
  await expect(first.columnNames()).toHaveText(["To sow", "Growing", "Harvested"]);
  await expect(first.titles("To sow")).toHaveText(["Broad beans", "Leeks"]);

  const second = await open(null, new URL(first.page.url()).pathname, { server: freshSite.second });
  await second.signIn("admin@example.com");
  await expect(second.connection()).toHaveText("Live");
  await expect(second.titles("Growing")).toHaveText(["Garlic"]);

  await first.dragBefore("Leeks", "Garlic");
  for (const screen of [first, second]) {
    await expect(screen.titles("Growing")).toHaveText(["Leeks", "Garlic"]);
    await expect(screen.titles("To sow")).toHaveText(["Broad beans"]);
    await expect(screen.count("Growing")).toHaveText("2");
  }
});

test("a file that is no export is refused with a reason", async ({ owner, open }) => {
  const screen = await open(owner, "/");
  await screen.button("Import").click();
  const file = { name: "notes.json", mimeType: "application/json", buffer: Buffer.from("{ not json") };
  await screen.page.getByLabel("Exported file").setInputFiles(file);
  await expect(screen.dialog("Import notes.json").getByRole("alert")).toContainText(/file/);
});
