import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect } from "@playwright/test";
import { Builder, type WebDriver } from "selenium-webdriver";
import { freePort } from "../e2e/harness/server";

/** Hands `use` a browser, and ends it afterwards. All that the browser writes goes into the folder `home`. */
type Launcher = (home: string, use: (driver: WebDriver) => Promise<void>) => Promise<void>;

/** No updates, telemetry or other calls home. */
const quietFirefox = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.region.network.url": "",
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
};

export const firefox: Launcher = (home, use) =>
  drive(
    "geckodriver",
    // Release builds heed the address of their settings server only with this variable.
    { HOME: home, TMPDIR: home, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1" },
    { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"], prefs: quietFirefox } },
    use,
  );

/** WebKitGTK has no headless mode, so it gets a display of its own. It never calls home. */
export const webKit: Launcher = async (home, use) => {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x1000x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [display] = await once(createInterface(screen.stdout), "line");
    const env = { HOME: home, DISPLAY: `:${display}`, GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
    await drive("WebKitWebDriver", env, { browserName: "MiniBrowser" }, use);
  } finally {
    screen.kill();
  }
};

async function drive(program: string, env: object, capabilities: object, use: (driver: WebDriver) => Promise<void>) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = spawn(program, ["--host=127.0.0.1", `--port=${port}`], {
    env: { PATH: process.env.PATH, ...env },
    stdio: "ignore",
  });
  try {
    await expect(() => fetch(`${url}/status`)).toPass({ timeout: 30_000 });
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(url)
      .withCapabilities(capabilities)
      .build();
    await use(driver).finally(() => driver.quit());
  } finally {
    server.kill();
  }
}
