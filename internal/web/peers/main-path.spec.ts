import { mkdir, writeFile } from "node:fs/promises";
import { By, Key, Origin, until, type WebDriver } from "selenium-webdriver";
import { expect, test } from "../e2e/harness";
import { password } from "../e2e/harness/account";
import { onDisk } from "../e2e/harness/files";
import { firefox, webKit } from "./browsers";

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webKit })) {
  test(`the main path works in ${name}`, async ({ freshSite }, info) => {
    test.skip(name === "WebKit" && process.platform !== "linux", "WebKitGTK's driver is for Linux");
    const home = info.outputPath("home");
    await mkdir(home);
    await launch(home, (driver) =>
      walk(driver, freshSite.first.url, new URL(freshSite.setupLink).hash).catch(async (error) => {
        await writeFile(info.outputPath("failure.png"), await driver.takeScreenshot(), "base64");
        throw error;
      }),
    );
  });
}

async function walk(driver: WebDriver, url: string, invitation: string) {
  const find = (by: By) => driver.wait(until.elementLocated(by), 30_000);
  const button = (name: string) => find(By.xpath(`(//button[normalize-space()="${name}"])[last()]`));
  const field = (name: string) => find(By.css(`input[name="${name}"], [aria-label="${name}"]`));
  const column = (name: string) => `[data-column-id][aria-label="${name}"]`;
  const texts = (css: string) =>
    expect.poll(() =>
      driver.executeScript("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", css),
    );
  const titles = (name: string) => texts(`${column(name)} .card-face-title`);
  const title = "A title that is long enough to need a second line in the dialog of its card, and perhaps a third";

  await driver.manage().window().setRect({ width: 1400, height: 900 });
  await driver.get(`${url}/join${invitation}`);
  await field("name").sendKeys("Admin");
  await field("email").sendKeys("admin@example.com");
  await field("password").sendKeys(password, Key.ENTER);

  await button("New board").click();
  await field("name").sendKeys("Launch", Key.ENTER);
  await find(By.css(`${column("To do")} .add-card`)).click();
  await field("Card title").sendKeys(title, Key.ENTER);
  await titles("To do").toEqual([title]);
  await field("Card title").sendKeys(Key.ESCAPE);
  const board = await driver.getCurrentUrl();

  await find(By.css(".card-face-title")).click();
  const heading = await field("Title");
  const linesCut = "return Math.round((arguments[0].scrollHeight - arguments[0].clientHeight) / 20)";
  await expect.poll(() => driver.executeScript(linesCut, heading)).toBe(0);
  await button("Add a description").click();
  await find(By.css('[contenteditable][aria-label="Description"]')).sendKeys("Ship **this** for snake_case_name");
  await button("Save").click();
  await button("Edit description");
  await texts(".markdown p").toEqual(["Ship this for snake_case_name"]);
  await texts(".markdown strong").toEqual(["this"]);
  const png = await onDisk("shot.png", Buffer.from(await driver.takeScreenshot(), "base64"));
  await find(By.css('.file-section input[type="file"]')).sendKeys(png);
  const thumbnail = await find(By.css(".file-mark img"));
  await expect.poll(() => thumbnail.getAttribute("naturalWidth")).toBe("640");
  await field("Estimate").sendKeys("3", Key.ESCAPE);
  await texts('[role="dialog"]').toEqual([]);
  await find(By.css('[title="Estimate: 3"]'));

  const first = await driver.getWindowHandle();
  await driver.switchTo().newWindow("tab");
  const second = await driver.getWindowHandle();
  await driver.get(board);
  await texts(".connection").toEqual(["Live"]);
  await titles("To do").toEqual([title]);

  async function expectCardIn(name: string) {
    await titles(name).toEqual([title]);
    await driver.switchTo().window(second);
    await titles(name).toEqual([title]);
    await driver.switchTo().window(first);
  }

  await driver.switchTo().window(first);
  const card = await find(By.css(".card-face-title"));
  await driver.actions().move({ origin: card }).press().move({ origin: Origin.POINTER, x: 20 }).perform();
  await find(By.css("[data-lifted]"));
  const target = await find(By.css(column("Doing")));
  await driver.actions().move({ origin: target }).release().perform();
  await expectCardIn("Doing");

  await driver.actions().keyDown(Key.CONTROL).sendKeys("z").keyUp(Key.CONTROL).perform();
  await expectCardIn("To do");
}
