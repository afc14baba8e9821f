import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, type Page } from "@playwright/test";
import type axe from "axe-core";
import type { Screen } from "./screen";

const source = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const expectNoViolations = ({ page }: Screen) => check(page, {});

/** Starts and ends in the light theme. The dark one differs only in its colours, so only their rules run again. */
export async function expectNoViolationsInBothThemes({ page }: Screen) {
  await check(page, {});
  await page.emulateMedia({ colorScheme: "dark" });
  await check(page, { runOnly: ["color-contrast", "link-in-text-block"] });
  await page.emulateMedia({ colorScheme: "light" });
}

/** For a page whose markup is not ours, though its colours are. */
export async function expectReadableInBothThemes({ page }: Screen) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await check(page, { runOnly: ["color-contrast"] });
  }
}

async function check(page: Page, options: axe.RunOptions) {
  // On a touch screen, a dialog that focuses a field stays transparent until the keyboard has had time to open.
  await page.waitForFunction(() =>
    [...document.querySelectorAll('[role="dialog"]')].every((open) => open.checkVisibility({ opacityProperty: true })),
  );
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(source);
  const violations = await page.evaluate(async (options) => {
    // Contrast is measured wrongly halfway through a fade.
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const inPage = (window as unknown as { axe: typeof axe }).axe;
    const found = await inPage.run({ ...options, resultTypes: ["violations"], selectors: false });
    return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }, options);
  expect(violations).toEqual([]);
}
