import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { comment, openCard } from "./harness/card";

test("a card has one name, which others can follow after a new key and a move", async ({ owner, account, open }) => {
  const colleague = await account("Colleague");
  const board = await owner.createBoard({ "To do": ["Fix login", "Launch"] });
  const hidden = await owner.createBoard({ "To do": ["Buy a rival"] }, "Secrets");
  const support = await owner.createBoard({ "To do": [] }, "Support");
  await board.addMember(colleague, "viewer");
  await support.addMember(colleague, "viewer");
  const [login, secret, renamed] = [`${board.key}-1`, `${hidden.key}-1`, `SITE${board.id}`];

  const mine = await open(owner, board.path, { permissions: ["clipboard-read", "clipboard-write"] });
  await expect(mine.card("Fix login")).toContainText(login);
  await mine.press("j", "y");
  await expect(mine.toasts()).toContainText(`Copied the link to ${login}`);
  const address = await mine.page.evaluate(() => navigator.clipboard.readText());
  expect(address).toBe(`${mine.page.url()}?card=${login}`);

  // A link by id becomes one by key. Only what the reader may see is a chip, or listed as a mention.
  await comment(owner, board.cardId("Launch"), `After ${login} and ${secret}, not \`${login}\`. See ${address}`);
  await comment(owner, hidden.cardId("Buy a rival"), `Needs ${login}`);
  const theirs = await openCard(open, colleague, board, "Launch");
  await expect(theirs.page).toHaveURL(new RegExp(`card=${board.key}-2$`));
  const chips = theirs.page.locator(".card-chip");
  await expect(chips).toHaveText([`${login} Fix login`, `${login} Fix login`]);
  await expect(theirs.page.getByRole("dialog")).toContainText(`and ${secret}, not ${login}.`);
  const mentions = theirs.page.getByRole("region", { name: "Mentioned in" });
  await expect(mentions).toHaveCount(0);

  await mine.choose("Board menu", "Settings");
  await mine.field("Key").fill(hidden.key);
  await mine.button("Save").click();
  await expect(mine.dialog("Board settings")).toContainText("is or was in use");
  await mine.field("Key").fill(renamed.toLowerCase());
  await mine.button("Save").click();
  await expect(mine.card("Fix login")).toContainText(`${renamed}-1`);
  await expect(theirs.page).toHaveURL(new RegExp(`card=${renamed}-2$`));
  await expect(chips.first()).toHaveText(`${renamed}-1 Fix login`);

  await chips.first().click();
  await expect(mentions.getByRole("link")).toHaveText([`${renamed}-2 Launch`]);
  await theirs.page.goBack();
  await expect(theirs.dialog(`Roadmap › ${renamed}-2`)).toBeVisible();

  // So do a title, a reason for being blocked and a field's text.
  const source = { name: "Source", type: "url" } as const;
  const field = await unwrap(owner.api.POST("/api/v1/boards/{id}/fields", { ...byId(board.id), body: source }));
  await board.edit("Fix login", {
    title: `Fix login for ${board.key}-2`,
    blocked: true,
    blocked_reason: `${secret} and ${board.key}-2`,
    fields: { [field.id]: address.replace(login, `${board.key}-2`) },
  });
  await expect(mentions.getByRole("link")).toHaveText([`${renamed}-1 Fix login for ${board.key}-2`]);
  await mentions.getByRole("link").click();
  await expect(chips).toHaveText(Array(3).fill(`${renamed}-2 Launch`));
  await expect(theirs.page.locator(".blocked-banner")).toHaveText(`Blocked: ${secret} and ${renamed}-2 Launch`);
  await theirs.page.goBack();
  await board.edit("Fix login", { title: "Fix login" });

  // The first link still leads to the card, even for someone who has lost the board that it names.
  const body = { column_id: support.columnId("To do") };
  await unwrap(owner.api.POST("/api/v1/cards/{id}/move", { ...byId(board.cardId("Fix login")), body }));
  await expect(chips.first()).toHaveText(`${support.key}-1 Fix login`);
  await board.removeMember(colleague);
  await theirs.page.goto(address);
  await expect(theirs.dialog(`Support › ${support.key}-1`)).toContainText("Fix login");
  await theirs.page.goto(theirs.page.url().replace(`${support.key}-1`, secret));
  await expect(theirs.dialog(secret)).toContainText("This card is not available");
});
