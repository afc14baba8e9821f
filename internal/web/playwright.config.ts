import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, resolve } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  const chosen = process.env.CHROMIUM;
  // The headless shell opens a window with far less work than the whole browser.
  const names = chosen ? [chosen] : ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  if (!found) throw new Error("No Chromium was found. Install it, or set CHROMIUM to its path.");
  return found;
}

export default defineConfig({
  testDir: "e2e",
  // Each worker runs a PostgreSQL, two servers and a browser of its own. A test mostly waits for one of them.
  workers: Math.min(availableParallelism(), 4),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium() },
  },
});
