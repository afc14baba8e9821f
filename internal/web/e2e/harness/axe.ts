import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import type { Screen } from "./screen";

export async function expectNoViolations({ page }: Screen) {
  // On a touch screen, a dialog that focuses a field stays transparent until the keyboard has had time to open.
  await page.waitForFunction(() =>
    [...document.querySelectorAll('[role="dialog"]')].every((open) => open.checkVisibility({ opacityProperty: true })),
  );
  // Contrast is measured wrongly halfway through a fade.
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)));
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
