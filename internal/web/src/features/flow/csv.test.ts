import { expect, test } from "vitest";
import { toCsv } from "./csv";

test("text stays text in a spreadsheet", () => {
  const rows = [
    ["=1+1", " @cell", "-2", -2, null],
    ['a "b", c', "one\ntwo", "x;=1"],
  ];
  expect(toCsv(rows)).toBe(`'=1+1,' @cell,'-2,-2,\r\n"a ""b"", c","one\ntwo","x;=1"\r\n`);
});
