import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { paced } from "./paced";

const page = Object.assign(new EventTarget(), { hidden: false });
const slowRead = () => vi.fn(() => new Promise((done) => setTimeout(done, 100)));

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("document", Object.assign(page, { hidden: false }));
});
afterEach(() => vi.useRealTimers());

test("requests during a read make one more, after a rest", async () => {
  const read = slowRead();
  const { request } = paced(read);
  for (let i = 0; i < 5; i++) request();
  await vi.advanceTimersByTimeAsync(399);
  expect(read).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(read).toHaveBeenCalledTimes(2);
});

test("a hidden tab reads when it is shown, and nothing is read after a stop", async () => {
  const read = slowRead();
  const { request, stop } = paced(read);
  page.hidden = true;
  request();
  expect(read).not.toHaveBeenCalled();
  page.hidden = false;
  page.dispatchEvent(new Event("visibilitychange"));
  expect(read).toHaveBeenCalledTimes(1);
  request();
  stop();
  await vi.runAllTimersAsync();
  expect(read).toHaveBeenCalledTimes(1);
});
