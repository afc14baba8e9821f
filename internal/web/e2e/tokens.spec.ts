import { expect, test } from "./harness";
import { expectNoViolations } from "./harness/axe";
import { sendBackLateCards } from "./sdk-example";

test("a token made in the app drives the guide's example, until it is revoked", async ({ owner, open, site }) => {
  const board = await owner.createBoard({ "To do": [], Doing: ["Late", "On time"] });
  const due = { params: { path: { id: (await board.card("Late")).id } }, body: { due_date: "2020-01-01" } };
  await owner.api.PATCH("/api/v1/cards/{id}", due);
  const other = await owner.createBoard({ "To do": [], Doing: [] }, "Salaries, ".repeat(12).trim());
  const watcher = await open(owner, board.path);

  const screen = await open(owner, "/");
  await screen.choose(/^Account:/, "API tokens");
  await screen.button("New token").click();
  await screen.field("Name").fill("Tidy up");
  await screen.choose(/^Access:/, "Read and write");
  await screen.choose(/^Boards:/, "Only chosen boards");
  await screen.button("Create token").click();
  await expect(screen.page.getByText("Choose at least one board.")).toBeVisible();
  await screen.page.getByRole("option", { name: "Roadmap" }).click();
  await screen.page.getByRole("combobox", { name: "Chosen boards" }).fill("no such board");
  await screen.press("Enter");
  await screen.page.getByRole("combobox", { name: "Chosen boards" }).clear();
  await expect(screen.button("Create token")).toBeInViewport({ ratio: 1 });
  await expectNoViolations(screen);
  await screen.button("Create token").click();
  const token = await screen.page.getByRole("textbox", { name: "API token" }).inputValue();
  await screen.button("Done").click();

  expect(await sendBackLateCards(site.first.url, token, board.id)).toEqual(["Late"]);
  await expect(watcher.titles("To do")).toHaveText(["Late"]);
  await expect(sendBackLateCards(site.first.url, token, other.id)).rejects.toThrow(/no such board/);

  await screen.page.reload();
  await expect(screen.page.getByText(/Read and write · Expires .* · Last used .* · Only “Roadmap”/)).toBeVisible();
  await expectNoViolations(screen);
  await screen.button("Revoke Tidy up").click();
  await screen.button("Revoke token").click();
  await expect(screen.page.getByText("No tokens yet")).toBeVisible();
  await expect(sendBackLateCards(site.first.url, token, board.id)).rejects.toThrow(/revoked/);
});

test("the page's configuration connects an agent, whose changes name its token", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Fix login"], Doing: [] });
  const { data } = await owner.api.POST("/api/v1/tokens", { body: { name: "Release bot", scope: "write" } });
  const watcher = await open(owner, board.path);
  const screen = await open(owner, "/");
  await screen.choose(/^Account:/, "API tokens");
  const shown = await screen.page.getByRole("region", { name: "Connect an AI agent" }).locator("pre").innerText();
  const configuration: { mcpServers: { laneway: { url: string; headers: Record<string, string> } } } = JSON.parse(
    shown.replace("YOUR_TOKEN", data?.token ?? ""),
  );

  const { url, headers } = configuration.mcpServers.laneway;
  const params = { name: "take_next_card", arguments: { board: "Roadmap", to: "Doing" } };
  await fetch(url, {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json", Accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  await expect(watcher.titles("Doing")).toHaveText(["Fix login"]);

  await watcher.button("Activity").click();
  await expect(watcher.page.getByText("via API token “Release bot”")).toHaveCount(2);
  await expectNoViolations(watcher);
});
