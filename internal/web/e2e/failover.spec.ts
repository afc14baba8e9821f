import { expect, test } from "./harness";
import { Account, byId } from "./harness/account";
import { psql, Server } from "./harness/server";
import { Standby } from "./harness/standby";

test("after a failover to a standby that was behind, every screen shows what the database has", async ({
  freshSite: site,
  open,
}) => {
  test.slow(); // it starts two databases
  const owner = await Account.register(site.first.url, "Owner", site.setupLink.split("#invitation=")[1] ?? "");
  const equal = await owner.createBoard({ "To do": ["Kept"] });
  const lower = await owner.createBoard({ "To do": ["Kept"] });
  const standby = await Standby.start(site);
  const server = await Server.start({ flags: ["--database-url", standby.eitherUrl] });
  try {
    for (const title of ["Lost 1", "Lost 2"]) for (const board of [equal, lower]) await board.addCard("To do", title);
    await lower.edit("Kept", { title: "Lost title" });
    const lost = (await owner.api.GET("/api/v1/boards/{id}", byId(equal.id))).data?.rev;

    const live = await open(owner, equal.path, { server });
    const away = await open(owner, equal.path, { server });
    const polling = await open(owner, equal.path, {
      server,
      prepare: ({ page }) => page.routeWebSocket("**/ws", (socket) => socket.close()),
    });
    const behind = await open(owner, lower.path, { server });
    for (const screen of [live, away, polling]) await expect(screen.count("To do")).toHaveText("3");
    await behind.card("Lost title").click();
    await expect(behind.page.getByRole("textbox", { name: "Title" })).toHaveValue("Lost title");
    await live.button("Add card").click();
    await live.page.keyboard.type("Half typed");
    await away.page.context().setOffline(true);

    const addCard = (board: typeof equal, title: string) =>
      psql(standby.databaseUrl, `SELECT create_card(${owner.user.id}, ${board.columnId("To do")}, '${title}')`);
    await standby.promote();
    for (const title of ["New 1", "New 2"]) await addCard(equal, title);
    expect(await psql(standby.databaseUrl, `SELECT rev FROM boards WHERE id = ${equal.id}`)).toBe(String(lost));
    await site.first.stop();

    const settled = { timeout: 20_000 };
    for (const screen of [live, polling])
      await expect(screen.titles("To do")).toHaveText(["Kept", "New 1", "New 2"], settled);
    await away.page.context().setOffline(false);
    await expect(away.titles("To do")).toHaveText(["Kept", "New 1", "New 2"], settled);
    await expect(live.field("Card title")).toHaveValue("Half typed");

    await expect(behind.page.getByRole("textbox", { name: "Title" })).toHaveValue("Kept");
    await behind.button("Close").click();
    await addCard(lower, "Later");
    await expect(behind.titles("To do")).toHaveText(["Kept", "Later"]);
  } finally {
    await server.stop();
    await standby.stop();
  }
});
