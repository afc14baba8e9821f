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
  await expect(screen.button("Add column")).toBeInViewport();
  await finger.moveTo(await pointIn(screen.column("Done")));
  await expect(screen.column("Done")).toHaveAttribute("data-targeted");
  await finger.release();
  await expect.poll(() => board.titles("Done")).toEqual(["Card 1"]);
});
