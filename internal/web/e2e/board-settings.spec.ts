import { unwrap } from "@/api/problem";
import type { BoardView } from "@/api/types";
import { expect, test } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolationsInBothThemes } from "./harness/axe";

test("a soft limit shows when it is passed, even under a filter, and a hard one refuses", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Doing: ["Gamma"] });
  const screen = await open(owner, board.path);
  const filtered = await open(owner, `${board.path}?q=gamma`);

  await screen.choose("Menu of Doing", "Limit and progress");
  await screen.page.getByLabel("Work in progress limit").fill("1");
  await screen.page.getByLabel("Progress, in percent").fill("40");
  await screen.button("Save").click();
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);
  await screen.dragTo("Alpha", "Doing");
  for (const each of [screen, filtered]) {
    await expect(each.page.getByRole("img", { name: "Over the limit: 2 cards, with a soft limit of 1" })).toBeVisible();
  }
  expect((await board.card("Alpha")).progress).toBe(40);

  await screen.choose("Menu of Doing", "Limit and progress");
  await screen.page.getByLabel("Work in progress limit").fill("2");
  await screen.page.getByRole("radio", { name: /^Hard/ }).check();
  await screen.button("Save").click();
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);
  await screen.dragTo("Beta", "Doing");
  await expect(screen.toasts()).toContainText("“Doing” is full: its limit is 2.");
  await expect(screen.titles("To do")).toHaveText(["Beta"]);
});

test("a column in progress is marked as waiting, and no other kind can be", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [], Doing: [] });
  await unwrap(owner.api.PATCH("/api/v1/columns/{id}", { ...byId(board.columnId("Doing")), body: { kind: "doing" } }));
  const [screen, other] = [await open(owner, board.path), await open(owner, board.path)];
  const waiting = { name: /^Waiting/ };
  await screen.choose("Menu of Doing", "Limit and progress");
  await screen.page.getByRole("radio", waiting).check();
  await screen.page.getByLabel("Work in progress limit").fill("3");
  await screen.button("Save").click();
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);

  await expect(other.page.getByRole("img", { name: /limit of 3/ })).toBeVisible();
  await other.choose("Menu of Doing", "Limit and progress");
  await expect(other.page.getByRole("radio", waiting)).toBeChecked();

  await screen.choose("Menu of To do", "Limit and progress");
  await expect(screen.button("Save")).toBeVisible();
  await expect(screen.page.getByRole("radio", waiting)).toHaveCount(0);
});

test("an owner sets the time zone and the roll-up rule", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  const screen = await open(owner, board.path);
  await screen.choose("Board menu", "Settings");
  await screen.button("Time zone: UTC").click();
  await screen.page.getByRole("combobox").fill("kolk");
  await expect(screen.page.getByRole("option", { name: "Asia/Kolkata" })).toBeVisible();
  await screen.page.keyboard.press("Enter");
  await screen.page.getByRole("radio", { name: /^Estimate/ }).check();
  await screen.button("Save").click();
  await expect(screen.page.getByRole("dialog")).toHaveCount(0);
  const saved = await unwrap(owner.api.GET("/api/v1/boards/{id}", byId(board.id)));
  expect(saved).toMatchObject({ time_zone: "Asia/Kolkata", rollup: "estimate" });
});

test("boards are created in UTC when the server does not know the browser's zone", async ({ owner, open }) => {
  const screen = await open(owner, "/", {
    prepare: ({ page }) =>
      page.addInitScript(() => {
        const { resolvedOptions } = Intl.DateTimeFormat.prototype;
        Intl.DateTimeFormat.prototype.resolvedOptions = function () {
          return { ...resolvedOptions.call(this), timeZone: "Atlantic/Atlantis" };
        };
      }),
  });
  async function expectOpenInUtc() {
    await expect(screen.page).toHaveURL(/boards\/\d+/, { timeout: 60_000 });
    const id = Number(screen.page.url().split("/").at(-1));
    expect((await unwrap(owner.api.GET("/api/v1/boards/{id}", byId(id)))).time_zone).toBe("UTC");
  }

  await screen.button("Try a sample board").first().click();
  await expectOpenInUtc();
  await screen.page.getByRole("link", { name: "All boards" }).click();
  await screen.button("New board").click();
  await screen.page.keyboard.type("Plans\n");
  await expectOpenInUtc();
});

test("lateness is read again when the board's day ends", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  await board.edit("Alpha", { due_date: "2020-01-01" });
  const screen = await open(owner, `${board.path}?due=overdue`, {
    async prepare({ page }) {
      await page.clock.install();
      // The server's clock cannot be set, so its first answer is turned into the one that it gave on the due date.
      await page.route(
        "**/view?*",
        async (route) => {
          const view: BoardView = await (await route.fetch()).json();
          const columns = view.columns.map((column) => ({ ...column, cards: [], count: 0 }));
          await route.fulfill({ json: { ...view, board: { ...view.board, today: "2020-01-01" }, columns } });
        },
        { times: 1 },
      );
    },
  });
  await expect(screen.count("To do")).toHaveText("0");
  await expect(screen.connection()).toHaveText("Live");
  await screen.page.clock.fastForward("01:05");
  await expect(screen.titles("To do")).toHaveText(["Alpha"]);
});

test("others on the board are shown, across instances, until they leave", async ({ owner, account, open, site }) => {
  const board = await owner.createBoard({ "To do": [] });
  const viewer = await account("Viewer");
  await board.addMember(viewer, "viewer");
  const screen = await open(owner, board.path);
  const other = await open(viewer, board.path, { server: site.second });

  await expect(screen.button("Also here: Viewer")).toBeVisible();
  await expect(other.button("Also here: Owner")).toBeVisible();
  await other.page.getByRole("link", { name: "All boards" }).click();
  await expect(screen.button(/^Also here/)).toHaveCount(0);
});

test("lanes, filters and settings have no axe violations in either theme", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"], Done: ["Epic"] });
  await board.edit("Alpha", { parent_id: board.cardId("Epic") });
  await unwrap(owner.api.PATCH("/api/v1/columns/{id}", { ...byId(board.columnId("To do")), body: { wip_limit: 1 } }));
  const screen = await open(owner, `${board.path}?lanes=parent&due=none`);
  await expect(screen.card("Beta")).toBeVisible();
  await expectNoViolationsInBothThemes(screen);

  for (const [menu, item] of [
    ["Board menu", "Settings"],
    ["Menu of To do", "Limit and progress"],
  ] as const) {
    await screen.choose(menu, item);
    await expect(screen.button("Save")).toBeVisible();
    await expectNoViolationsInBothThemes(screen);
    await screen.button("Cancel").click();
  }
});
