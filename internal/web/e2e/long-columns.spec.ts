import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { byId } from "./harness/account";
import { pointIn } from "./harness/screen";

/** Every fifth title is long, so that rows differ in height. */
const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `Card ${index + 1}${index % 5 === 1 ? " and more".repeat(9) : ""}`);

test("a long column pages in, draws few rows, and keeps its place through a reload frame", async ({ owner, open }) => {
  const board = await owner.createBoard({ Backlog: numbered(260), Done: [] });
  const screen = await open(owner, board.path);
  await expect(screen.count("Backlog")).toHaveText("260");

  await expect(async () => {
    await screen.column("Backlog").hover();
    await screen.page.mouse.wheel(0, 4000);
    await expect(screen.card("Card 260")).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });

  const boxes = await screen
    .column("Backlog")
    .getByRole("listitem")
    .evaluateAll((rows) => rows.map((row) => row.getBoundingClientRect()));
  expect(boxes.length).toBeLessThan(40);
  for (const [index, box] of boxes.slice(1).entries())
    expect(Math.abs(box.top - (boxes[index]?.bottom ?? 0))).toBeLessThan(1);

  await unwrap(owner.api.PATCH("/api/v1/columns/{id}", { ...byId(board.columnId("Done")), body: { name: "Shipped" } }));
  await expect(screen.columnNames()).toHaveText(["Backlog", "Shipped"]);
  await expect(screen.card("Card 260")).toBeInViewport();
});

test("a scrolled column holds still as cards come and go above, and a filter starts at the top", async ({
  owner,
  open,
}) => {
  const board = await owner.createBoard({ Backlog: numbered(130), Done: [] });
  const screen = await open(owner, board.path);
  const list = screen.column("Backlog").locator(".card-list");
  const topOf = async (title: string) => (await screen.card(title).boundingBox())?.y ?? Number.NaN;
  async function scrollTo(title: string) {
    await expect(async () => {
      await list.evaluate((element) => element.scrollBy(0, 400));
      await expect(screen.card(title)).toBeInViewport({ timeout: 100 });
    }).toPass({ intervals: [0] });
  }
  async function expectToHold(title: string, count: RegExp, change: () => Promise<unknown>) {
    const before = await topOf(title);
    await change();
    await expect(screen.count("Backlog")).toHaveText(count);
    await expect.poll(async () => Math.abs((await topOf(title)) - before)).toBeLessThan(2);
  }
  async function addAtTop(title: string) {
    await board.addCard("Done", title);
    await board.move(title, "Backlog", { before_id: board.cardId("Card 3") });
  }

  await scrollTo("Card 100");
  await expectToHold("Card 100", /^133/, () => Promise.all(["New 1", "New 2", "New 3"].map(addAtTop)));
  await expectToHold("Card 100", /^132/, () => board.move("Card 1", "Done"));

  await screen.field("Filter cards").fill("card");
  await expect(screen.count("Backlog")).toHaveText(/^129/);
  await expect(screen.card("Card 3")).toBeInViewport();
  await scrollTo("Card 40");
  await expectToHold("Card 40", /^130/, () => addAtTop("Card 0"));
});

test("a drag by mouse scrolls a long column across its pages", async ({ owner, open }) => {
  const board = await owner.createBoard({ Backlog: numbered(100) });
  const screen = await open(owner, board.path);

  await screen.lift(screen.card("Card 1"));
  await screen.carryTo(await pointIn(screen.column("Backlog"), { y: 0.99 }));
  await expect(screen.card("Card 100")).toBeInViewport({ ratio: 0.9, timeout: 60_000 });
  await screen.carryTo(await pointIn(screen.column("Backlog")));
  await screen.carryTo(await pointIn(screen.card("Card 96"), { y: 0.2 }));
  await screen.drop();
  await expect
    .poll(async () => (await board.titles("Backlog")).slice(93, 96))
    .toEqual(["Card 95", "Card 1", "Card 96"]);
});

test("a drag by touch scrolls down a long column and across the board", async ({ owner, open }) => {
  const board = await owner.createBoard({ Backlog: numbered(80), Doing: [], Done: [] });
  const screen = await open(owner, board.path, phone);

  const finger = await screen.touch(screen.card("Card 1"));
  await finger.moveTo(await pointIn(screen.column("Backlog"), { y: 0.99 }));
  await expect(screen.card("Card 80")).toBeInViewport({ timeout: 60_000 });
  await finger.moveTo({ x: 386, y: 400 });
  await expect(screen.column("Done")).toBeInViewport({ ratio: 0.9 });
  await finger.moveTo(await pointIn(screen.column("Done")));
  await expect(screen.column("Done")).toHaveAttribute("data-targeted");
  await finger.release();
  await expect.poll(() => board.titles("Done")).toEqual(["Card 1"]);
});

test("a filter by two letters counts to 99, and a longer one counts all", async ({ owner, open }) => {
  const board = await owner.createBoard({ Backlog: numbered(120), Done: ["Cake", "Pie"] });
  const screen = await open(owner, `${board.path}?q=ca`);
  const matches = screen.page.getByRole("search", { name: "Filters" }).getByRole("status");
  await expect(screen.count("Backlog")).toHaveText("99+");
  await expect(screen.count("Done")).toHaveText("1");

  const body = { title: "Carrot" };
  await unwrap(owner.api.POST("/api/v1/columns/{id}/cards", { ...byId(board.columnId("Done")), body }));
  await expect(screen.count("Done")).toHaveText("2");
  await expect(matches).toHaveText("99+ of 123 cards");
  await screen.dragBefore("Card 3", "Card 1");
  await expect(screen.toasts().getByText("Position 1", { exact: true })).toBeVisible();

  await screen.page.getByRole("search", { name: "Filters" }).locator("input").first().fill("car");
  await expect(matches).toHaveText("121 of 123 cards");
});
