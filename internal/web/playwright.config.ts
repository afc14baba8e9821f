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

const cheapScripts = [
  // A page is gone before optimizing its code would pay.
  "--no-maglev --no-turbofan --no-flush-bytecode",
  // Garbage is collected seldom, and all at once.
  "--min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=768",
  "--no-memory-reducer --no-incremental-marking --single-threaded-gc",
];

/** Less work for the same pages. */
const cheapChromium = [
  "--disable-gpu",
  "--in-process-gpu",
  "--enable-features=NetworkServiceInProcess2",
  // A context's pages share one process, and so what it has compiled.
  "--process-per-site",
  "--renderer-process-limit=1",
  `--js-flags=${cheapScripts.join(" ")}`,
];

export default defineConfig({
  testDir: "e2e",
  // Each worker runs a PostgreSQL, two servers and a browser of its own. A test mostly waits for one of them.
  workers: Math.min(availableParallelism() + 1, 4),
  timeout: 240_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    reducedMotion: "reduce",
    // An action after a reload waits for the whole app to load.
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: cheapChromium },
  },
});
