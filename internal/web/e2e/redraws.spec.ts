import type { Page } from "@playwright/test";
import { expect, test } from "./harness";
import { pointIn } from "./harness/screen";

const parts = {
  header: ".page-header .icon-button",
  filters: ".filter-bar button",
  cards: "[data-card-id] > .card",
};

/** How many elements of each part React drew again during `act`. It keeps their latest props on them. */
async function redrawnBy(page: Page, act: () => Promise<unknown>) {
  const watch = await page.evaluateHandle((parts) => {
    const propsOf = (element: Element) => Object.entries(element).find(([key]) => key.startsWith("__reactProps"))?.[1];
    const drawn = Object.entries(parts).map(([name, selector]) => {
      const elements = [...document.querySelectorAll(selector)];
      const before = elements.map(propsOf);
      if (!before[0]) throw new Error(`Nothing to watch in ${name}`);
      return () => [
        name,
        elements.filter((element, index) => element.isConnected && propsOf(element) !== before[index]).length,
      ];
    });
    return () => Object.fromEntries(drawn.map((count) => count()));
  }, parts);
  await act();
  return watch.evaluate((counts): Record<keyof typeof parts, number> => counts());
}

test("dragging, opening and filtering redraw only what they change", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta", "Gamma"], Done: ["Delta", "Zeta"] });
  const screen = await open(owner, board.path);
  const { page } = screen;
  const nothing = { header: 0, filters: 0, cards: 0 };

  const carrying = await redrawnBy(page, async () => {
    await screen.lift(screen.card("Alpha"));
    await screen.carryTo(await pointIn(screen.column("Done"), { y: 0.9 }));
    await expect(screen.card("Zeta")).toHaveAttribute("data-drop-edge", "after");
  });
  expect(carrying).toEqual(nothing);

  const dropping = await redrawnBy(page, async () => {
    await screen.drop();
    await expect(screen.titles("Done")).toHaveText(["Delta", "Zeta", "Alpha"]);
    await screen.settle();
  });
  // In each column, another card has become the stop for Tab.
  expect(dropping).toEqual({ ...nothing, cards: 2 });

  await screen.card("Beta").getByRole("button").focus();
  const opening = await redrawnBy(page, async () => {
    await screen.card("Beta").click();
    await expect(screen.button("Write a comment…")).toBeVisible();
    await screen.press("Escape");
    await expect(screen.focusedCard()).toHaveText("Beta");
  });
  expect(opening).toEqual(nothing);

  const filtering = await redrawnBy(page, async () => {
    await screen.field("Filter cards").fill("ta");
    await expect(screen.titles("To do")).toHaveText(["Beta"]);
  });
  // Export follows the filter.
  expect(filtering).toMatchObject({ header: 1, cards: 0 });
});
