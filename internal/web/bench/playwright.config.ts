import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "*.bench.ts",
  timeout: 600_000,
  // The browser as people run it.
  use: { reducedMotion: "no-preference", launchOptions: { ...tests.use?.launchOptions, args: [] } },
});
