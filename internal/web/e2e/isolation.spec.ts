import { expect, test } from "./harness";
import { WarmContexts } from "./harness/contexts";

test("a context that is lent again keeps nothing of the test before", async ({ browser, site, owner }) => {
  const url = site.first.url;
  const contexts = new WarmContexts(browser, url);
  const first = await contexts.borrow(["geolocation"]);
  await first.context.addCookies([{ ...owner.cookie, url }]);
  const page = await first.context.newPage();
  await page.goto(`${url}/healthz`);
  await page.evaluate(() => {
    addEventListener("pagehide", () => localStorage.setItem("draft", "written while leaving"));
    reportError(new Error("planted"));
  });
  expect(await first.end()).toEqual([expect.stringContaining("planted")]);

  const second = await contexts.borrow();
  expect(second.context).toBe(first.context);
  expect(await second.context.storageState()).toEqual({ cookies: [], origins: [] });
  const next = await second.context.newPage();
  await next.goto(`${url}/healthz`);
  const permission = await next.evaluate(
    async () => (await navigator.permissions.query({ name: "geolocation" })).state,
  );
  expect(permission).not.toBe("granted");

  await next.clock.install();
  expect(await second.end()).toEqual([]);
  const third = await contexts.borrow();
  expect(third.context).not.toBe(first.context);
  await third.end();
  await contexts.close();
});
