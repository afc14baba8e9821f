import { expect, test } from "vitest";
import { parseFilters, valuesOf, withValues } from "./filter";

test("a filter reads the same from a URL and from its own JSON, without what the server would refuse", () => {
  const url = new URLSearchParams("q=a%00b&label=4,me,none,4&assignee=me,x&parent=&due=soon&card=7");
  const filter = parseFilters(Object.fromEntries(url));
  expect(filter).toEqual({ q: "ab", label: ["4", "none"], assignee: ["me"] });
  expect(parseFilters(JSON.parse(JSON.stringify(filter)))).toStrictEqual(filter);
});

test("each custom field is a filter of its own, and only a filter that is set can be reversed", () => {
  const url = new URLSearchParams(
    "field=6:12,7:..5,6:none,7:..,8:~a:b,9:x&priority=top,high&not=field:6,label,priority,not",
  );
  const filter = parseFilters(Object.fromEntries(url));
  expect(filter).toEqual({
    field: ["6:12", "7:..5", "6:none", "8:~a:b"],
    priority: ["high"],
    not: ["field:6", "priority"],
  });
  expect(valuesOf(filter, "field:6")).toEqual(["12", "none"]);
  expect(withValues(filter, "field:6", [])).toEqual({
    field: ["7:..5", "8:~a:b"],
    priority: ["high"],
    not: ["priority"],
  });
});
