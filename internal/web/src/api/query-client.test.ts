import { QueryObserver } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { queryClient, refresh } from "./query-client";

test("news that comes during a query's first read is not lost", async () => {
  let stored = "old";
  let answer = () => {};
  const delay = new Promise<void>((resolve) => {
    answer = resolve;
  });
  const observer = new QueryObserver(queryClient, {
    queryKey: ["card", 1, "comments"],
    queryFn: async () => {
      const read = stored;
      await delay;
      return read;
    },
  });
  const stop = observer.subscribe(() => {});

  stored = "new";
  const refreshed = refresh(["card", 1]);
  answer();
  await refreshed;

  expect(observer.getCurrentResult().data).toBe("new");
  stop();
});
