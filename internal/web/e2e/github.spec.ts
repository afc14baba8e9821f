import { unwrap } from "@/api/problem";
import { test as base, expect, phone } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";
import { boardWithKinds } from "./harness/card";
import { GitHub } from "./harness/github";
import { Site } from "./harness/server";

// Any instance may do the syncing, so all of this site's must know where GitHub is.
const test = base.extend<object, { github: GitHub }>({
  github: [
    async ({ playwright: _ }, use) => {
      const github = new GitHub();
      await github.start();
      await use(github);
      await github.stop();
    },
    { scope: "worker" },
  ],
  site: [
    async ({ github }, use) => {
      const site = await Site.start(["--github-url", github.url, "--allow-outbound", "127.0.0.1/32"]);
      await use(site);
      await site.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

const synced = { timeout: 20_000 };

test("an owner connects a repository, and changes go both ways", async ({ github, owner, open }) => {
  test.slow();
  github.add({ title: "Broken link", body: "In the footer" });
  github.add({ title: "Old news", state: "closed" });
  const board = await boardWithKinds(owner, ["Private"]);
  const screen = await open(owner, board.path);
  const { page } = screen;
  const dialog = screen.dialog("Repository");

  await test.step("a wrong token is refused in plain words", async () => {
    await screen.choose("Board menu", "GitHub, Gitea or Forgejo");
    await dialog.getByRole("textbox", { name: "Repository" }).fill("https://github.example/acme/website/issues");
    await dialog.getByLabel("Access token").fill("wrong");
    await dialog.getByRole("checkbox", { name: "New cards become issues" }).check();
    await screen.button("Connect").click();
    await expect(dialog.getByRole("alert")).toContainText("GitHub does not accept the token.");
    await expectNoViolations(screen);
  });

  await test.step("issues become cards", async () => {
    await dialog.getByLabel("Access token").fill(github.token);
    await screen.button("Connect").click();
    await expect(dialog).toContainText("2 cards · Last synced", synced);
    await dialog.getByText("Hear of changes within seconds").click();
    await expect(screen.field("Webhook address")).toHaveValue(new RegExp(`/boards/${board.id}/tracker/events$`));
    await expectNoViolations(screen);
    await screen.button("Close").click();
    await expect(screen.titles("To do")).toHaveText(["Private", "Broken link"]);
    await expect(screen.titles("Done")).toHaveText(["Old news"]);
  });

  await test.step("a new card gets an issue, which its open dialog shows", async () => {
    await board.addCard("To do", "New page", "First words");
    await screen.card("New page").click();
    const link = page.getByRole("link", { name: "acme/website#3, open" });
    await expect(link).toHaveAttribute("href", `${github.url}/acme/website/issues/3`, synced);
  });

  await test.step("a revoked token is explained, and what clashed meanwhile is in the history", async () => {
    github.token = "github_pat_renewed";
    const body = { description: "Words from here", version: 1 };
    await unwrap(owner.api.PATCH("/api/v1/cards/{id}", { ...byId(board.cardId("New page")), body }));
    github.edit(3, { body: "Words from there" });

    const small = await open(owner, board.path, { ...phone, colorScheme: "dark" });
    await expect(page.getByRole("dialog").getByText("Syncing has stopped. GitHub does not accept")).toBeVisible(synced);
    await expect(small.page.getByText("Syncing with the repository has stopped.")).toBeVisible();
    await small.button("Open settings").click();
    await expect(small.dialog("Repository").getByRole("alert")).toContainText("expired or been revoked", synced);
    await expectNoViolations(small);
    await small.page.getByLabel("New access token").fill(github.token);
    await small.button("Save").click();
    await expect(small.dialog("Repository").getByRole("alert")).toBeHidden(synced);
    await expect(page.getByText("has stopped.")).toHaveCount(0);

    await page.getByRole("tab", { name: "History" }).click();
    await page.getByText("Show both descriptions").click();
    await expect(page.getByLabel("The earlier change")).toHaveValue("Words from here");
    await expect(page.getByLabel("The later change")).toHaveValue("Words from there");
    await expectNoViolations(screen);
  });

  await test.step("finishing the card in its dialog shows the issue as closed", async () => {
    await screen.choose("Column: To do", "Done");
    await expect(page.getByRole("link", { name: "acme/website#3, closed" })).toBeVisible(synced);
    await screen.button("Close").click();
  });

  await test.step("syncing on demand, and disconnecting", async () => {
    github.edit(1, { state: "closed" });
    await screen.choose("Board menu", "GitHub, Gitea or Forgejo");
    await screen.button("Sync now").click();
    await expect(screen.titles("Done")).toHaveText(["Old news", "New page", "Broken link"], synced);
    await screen.button("Disconnect").click();
    await screen.dialog("Disconnect acme/website?").getByRole("button", { name: "Disconnect" }).click();
    await expect(screen.button("Connect")).toBeVisible();
  });
});

test("a pull request shows on its card and moves it, with no issues synced", async ({ github, owner, open }) => {
  test.slow();
  const board = await owner.createBoard({ "To do": ["Renew the certificate"], Doing: [], Done: [] });
  const screen = await open(owner, board.path, { permissions: ["clipboard-read", "clipboard-write"] });
  const { page } = screen;
  const dialog = screen.dialog("Repository");
  const syncNow = () => unwrap(owner.api.POST("/api/v1/boards/{id}/tracker/sync", byId(board.id)));

  await screen.choose("Board menu", "GitHub, Gitea or Forgejo");
  await dialog.getByRole("textbox", { name: "Repository" }).fill("acme/website");
  await dialog.getByLabel("Access token").fill(github.token);
  await dialog.getByRole("checkbox", { name: "Sync issues" }).uncheck();
  await dialog.getByRole("checkbox", { name: "Show pull requests" }).check();
  await screen.choose("When one is opened: Leave the card", "Doing");
  await screen.choose("When it is merged: Leave the card", "Done");
  await expectNoViolations(screen);
  await screen.button("Connect").click();
  await expect(dialog).toContainText("Last synced", synced);
  await screen.button("Close").click();

  await screen.card("Renew the certificate").click();
  await screen.button("Copy branch name").click();
  await expect(page.getByText("Copied the branch name")).toBeVisible();
  const branch = await page.evaluate(() => navigator.clipboard.readText());
  expect(branch).toMatch(/^[a-z0-9]+-1-renew-the-certificate$/);

  const section = page.getByRole("region", { name: "Branches and pull requests" });
  github.branches = [branch];
  await syncNow();
  await expect(section.getByRole("link")).toHaveText([branch], synced);

  github.setPull("Renew <b>it</b>", branch, false);
  await syncNow();
  await expect(section.getByRole("link")).toHaveText(["Renew <b>it</b>"], synced);
  await expect(section).toContainText("Open · acme/website#90");
  await expect(screen.button("Column: Doing")).toBeVisible();
  await expectNoViolations(screen);

  github.setPull("Renew <b>it</b>", branch, true);
  await syncNow();
  await expect(section).toContainText("Merged", synced);
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByText("marked the pull request acme/website#90 as merged")).toBeVisible();
  await screen.button("Close").click();
  await expect(screen.titles("Done")).toHaveText(["Renew the certificate"]);
  await expect(page.getByRole("img", { name: "Pull request: Merged" })).toBeVisible();
});

test("Gitea asks for its address, and a refusal names it", async ({ github, owner, open }) => {
  const screen = await open(owner, (await boardWithKinds(owner, [])).path, { ...phone, colorScheme: "dark" });
  const dialog = screen.dialog("Repository");
  await screen.choose("Board menu", "GitHub, Gitea or Forgejo");
  await dialog.getByRole("textbox", { name: "Repository" }).fill(`${github.url}/acme/website/pulls`);
  await expect(dialog).toContainText("or the token goes to GitHub");
  await screen.choose("Provider: GitHub", "Gitea");
  await screen.field("Server address").fill(github.url);
  await dialog.getByLabel("Access token").fill("wrong");
  await screen.button("Connect").click();
  await expect(dialog.getByRole("alert")).toContainText("Gitea does not accept the token.");
  await expectNoViolations(screen);
});
