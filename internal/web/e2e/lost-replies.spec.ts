import { randomUUID } from "node:crypto";
import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { numbered } from "./harness/tags";

test("after lost replies the app says only that it does not know, and its repeats override nobody", async ({
  owner,
  account,
  open,
}) => {
  const board = await owner.createBoard({ "To do": [...numbered(55), "Hidden"], Doing: [], Done: [] });
  const other = await account("Other");
  await board.addMember(other, "editor");
  const screen = await open(owner, `${board.path}?q=card`);

  let losing = true;
  await screen.route("**/move", async (route) => {
    const response = await route.fetch();
    await (losing ? route.abort() : route.fulfill({ response }));
  });
  await screen.card("Card 1").getByRole("button").press("Alt+ArrowRight");
  await expect(screen.toasts()).toHaveText(/^Not confirmed yet[^#]*$/);
  const onward = { ...byId(board.cardId("Card 1")), body: { column_id: board.columnId("Done") } };
  await unwrap(other.api.POST("/api/v1/cards/{id}/move", onward));
  losing = false;
  await expect(screen.titles("Done")).toHaveText(["Card 1"]);
  await expect(screen.toasts()).toBeEmpty();
  expect(await board.titles("Done")).toEqual(["Card 1"]);

  await screen.loseReply("**/batch/archive");
  await screen.card("Card 2").getByRole("button").press("e");
  await expect(screen.toasts()).toHaveText(/^\w+-2 archived/);
});

test("a sign-up whose reply is lost signs in, and a token's leaves one token that works", async ({
  admin,
  open,
  site,
}) => {
  const { token: invitation } = await unwrap(admin.api.POST("/api/v1/invitations", { body: {} }));
  const screen = await open(null, `/join#invitation=${invitation}`);
  await screen.loseReply("**/auth/register");
  await screen.register("Guest", `${randomUUID()}@example.com`);

  await screen.choose(/^Account:/, "API tokens");
  await screen.loseReply("**/api/v1/tokens");
  await screen.button("New token").click();
  await screen.field("Name").fill("Reports");
  await screen.button("Create token").click();
  const token = await screen.page.getByRole("textbox", { name: "API token" }).inputValue();
  const listed = await fetch(`${site.first.url}/api/v1/tokens`, { headers: { Authorization: `Bearer ${token}` } });
  expect(await listed.json()).toMatchObject({ tokens: [{ name: "Reports" }] });
});
