import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";
import { attachImage, drawImage, expectImage } from "./harness/files";

test("a public link shows a board live, on a phone, until it is replaced, turned off or forbidden", async ({
  owner,
  admin,
  open,
  site,
}) => {
  const backlog = Array.from({ length: 55 }, (_, n) => `Idea ${n + 1}`);
  const board = await owner.createBoard({ "To do": ["Alpha"], Backlog: backlog });
  await board.addCard("To do", "Beta", "Ships in **May**");
  const ours = await open(owner, board.path);
  await ours.choose("Board menu", "Public link");
  await ours.button("Create link").click();
  const link = await ours.field("Link").inputValue();

  const addresses: string[] = [];
  const visitor = await open(null, link.replace(site.first.url, ""), {
    ...phone,
    server: site.second,
    prepare: async ({ page }) =>
      page.on("request", (request) => addresses.push(request.url(), request.headers().referer ?? "")),
  });
  await expect(visitor.connection()).toHaveText("Live");
  await expect(visitor.titles("To do")).toHaveText(["Alpha", "Beta"]);
  await expectNoViolationsInBothThemes(visitor);

  await test.step("a long column loads as it is scrolled, and keeps its cards when the board is read again", async () => {
    await expect(visitor.titles("Backlog")).toHaveCount(50);
    await board.move("Alpha", "Backlog");
    await expect(visitor.count("Backlog")).toHaveText("56");
    await visitor.card("Idea 50").scrollIntoViewIfNeeded();
    await expect(visitor.titles("Backlog")).toHaveText([...backlog, "Alpha"]);
    await owner.api.PATCH("/api/v1/boards/{id}", { params: { path: { id: board.id } }, body: { name: "Plans" } });
    await expect(visitor.page.getByRole("heading", { name: "Plans" })).toBeVisible();
    expect(await visitor.titles("Backlog").count()).toBe(56);
  });

  await test.step("a card opens, follows an edit, outlasts a reload and closes with Back", async () => {
    await visitor.card("Beta").click();
    await expect(visitor.dialog(/-57$/).locator("strong")).toHaveText("May");
    await board.edit("Beta", { description: "Ships in **June**" });
    await expect(visitor.dialog(/-57$/).locator("strong")).toHaveText("June");

    const id = await attachImage(owner, board.cardId("Beta"), await drawImage(ours, 900, 500), { cover: true });
    await board.edit("Beta", { description: `![Plan](attachment:${id}) [Source](attachment:${id})` });
    await expectImage(visitor.dialog(/-57$/).getByRole("img", { name: "Plan" }), 640);
    await expect(visitor.dialog(/-57$/)).toContainText("Source · not shared");
    await visitor.page.reload();
    await expect(visitor.dialog(/-57$/).getByRole("button")).toHaveText(["Close"]);
    await visitor.page.goBack();
    await expect(visitor.dialog(/-57$/)).toHaveCount(0);
    await expectImage(visitor.card("Beta").locator("img"), 640);
  });
  expect(addresses.filter((address) => address.includes(link.split("#link=")[1] ?? ""))).toEqual([]);

  const ended = visitor.page.getByRole("heading", { name: "This link does not work" });
  await ours.button("Replace").click();
  await ours.button("Replace link").click();
  await expect(ended).toBeVisible();
  await expect(visitor.page.getByText(/Beta|Plans/)).toHaveCount(0);
  await expect(ours.field("Link")).not.toHaveValue(link);
  async function followLink() {
    await visitor.page.goto((await ours.field("Link").inputValue()).replace(site.first.url, site.second.url));
    await expect(visitor.card("Beta")).toBeVisible();
  }
  await followLink();

  await ours.button("Turn off").click();
  await ours.button("Turn off link").click();
  await expect(ended).toBeVisible();
  await ours.button("Create link").click();
  await followLink();

  const admins = await open(admin, "/admin");
  const allowed = admins.page.getByRole("checkbox", { name: /Allow public links/ });
  await allowed.click();
  await admins.button("Forbid links").click();
  await expect(ended).toBeVisible();
  await expect(ours.dialog("Public link")).toContainText("An admin has turned public links off.");
  await allowed.click();
  await expect(allowed).toBeChecked();
});

test("a guest who is a commenter can comment, and is offered nothing else", async ({ owner, admin, account, open }) => {
  const guest = await account("Contractor");
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "- [ ] A task");
  await board.addMember(guest, "commenter");
  const theirs = await open(guest, board.path);
  await expect(theirs.button("Export")).toBeVisible();

  const admins = await open(admin, "/admin");
  await admins.field("Find people").fill(guest.user.email);
  await admins.choose("Manage Contractor", "Make guest");
  await admins.button("Make guest").click();
  await expect(theirs.button("Export")).toHaveCount(0);
  await expect(theirs.page.getByText("Comment only")).toBeVisible();
  await expect(theirs.page.getByRole("button", { name: /^(Add|Menu of|Board menu|Select)/ })).toHaveCount(0);

  await theirs.card("Alpha").click();
  const card = theirs.dialog(/-1$/);
  await expect(card.getByRole("checkbox", { name: "A task" })).toBeDisabled();
  await expect(card.getByRole("button")).toHaveText([
    "Copy branch name",
    "Copy link",
    "Close",
    "Watch",
    "Write a comment…",
  ]);
  await theirs.button("Write a comment…").click();
  await theirs.field("New comment").pressSequentially("@");
  await expect(theirs.page.getByRole("option")).toHaveText([/^Contractor/, /^Owner/]);
  await theirs.field("New comment").fill("Looks good");
  await theirs.button("Comment").click();
  await theirs.button("Edit comment").click();
  await theirs.field("Comment").fill("Looks fine");
  await theirs.button("Save comment").click();
  await expect(card.getByRole("article")).toContainText(/edited.*Looks fine/);
  await theirs.button("Delete comment").click();
  await theirs.dialog("Delete this comment?").getByRole("button", { name: "Delete comment" }).click();
  await expect(card.getByRole("article")).toHaveCount(0);
  await card.getByRole("button", { name: "Close" }).click();

  await theirs.button("Members").click();
  await expect(theirs.dialog("Members").getByRole("listitem").filter({ hasText: "Contractor" })).toContainText("Guest");
  await theirs.button("Close").click();
  await theirs.page.getByRole("link", { name: "Flow" }).click();
  await expect(theirs.button("Show table").first()).toBeVisible();
  await expect(theirs.button("Download CSV")).toHaveCount(0);
  await theirs.page.getByRole("link", { name: "All boards" }).click();
  await expect(theirs.page.getByRole("main").getByRole("link", { name: "Roadmap" })).toBeVisible();
  await expect(theirs.page.getByRole("button", { name: /New board|Import|sample/ })).toHaveCount(0);
  await expect(theirs.page.getByRole("link", { name: "Teams" })).toHaveCount(0);

  const { id, path } = await owner.createBoard({}, "Open to colleagues");
  await unwrap(owner.api.PATCH("/api/v1/boards/{id}", { ...byId(id), body: { join_role: "editor" } }));
  await theirs.page.goto(new URL(path, theirs.page.url()).href);
  await expect(theirs.page.getByRole("heading", { name: "This board is not available" })).toBeVisible();

  const ours = await open(owner, path);
  await ours.button("Members").click();
  await ours.field("Add people").fill(guest.user.email);
  await ours.button("Add Contractor").click();
  await expect(theirs.page.getByText("Comment only")).toBeVisible();
  // The site is shared, so its other tests must not find this board.
  await unwrap(owner.api.PATCH("/api/v1/boards/{id}", { ...byId(id), body: { join_role: null } }));
});
