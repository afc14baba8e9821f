import { expect, test } from "vitest";
import { parseFilters } from "./filter";

test("a filter reads the same from a URL and from its own JSON, without what the server would refuse", () => {
  const url = new URLSearchParams("q=a%00b&label=4,me,none,4&assignee=me,x&parent=&due=soon&card=7");
  const filter = parseFilters(Object.fromEntries(url));
  expect(filter).toEqual({ q: "ab", label: ["4", "none"], assignee: ["me"] });
  expect(parseFilters(JSON.parse(JSON.stringify(filter)))).toStrictEqual(filter);
});
