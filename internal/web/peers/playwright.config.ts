import { defineConfig } from "@playwright/test";
import browserTests from "../playwright.config";

// Playwright drives only Chromium here. It cannot drive the other browsers that systems package, so WebDriver does.
export default defineConfig({
  testDir: ".",
  outputDir: "../test-results/peers",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: browserTests.use,
});
