/** Busy boards must not keep the server reading, so a read is followed by a rest this many times as long. */
const restFactor = 3;
const longestRestMs = 10_000;

/** Runs `read` when asked, one at a time, and not in a hidden tab. Requests that come meanwhile make one more run. */
export function paced(read: () => Promise<unknown>, pauseMs = () => 0) {
  let due = false;
  let busy = false;

  async function run() {
    if (!due || busy || document.hidden) return;
    [due, busy] = [false, true];
    const began = Date.now();
    await Promise.allSettled([read()]);
    const restMs = Math.max(pauseMs(), Math.min(longestRestMs, restFactor * (Date.now() - began)));
    await new Promise((rested) => setTimeout(rested, restMs));
    busy = false;
    void run();
  }

  document.addEventListener("visibilitychange", run);
  return {
    request() {
      due = true;
      void run();
    },
    stop() {
      due = false;
      document.removeEventListener("visibilitychange", run);
    },
  };
}
