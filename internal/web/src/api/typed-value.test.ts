import { expect, test } from "vitest";
import { parseTyped, safeAddress } from "./typed-value";

test("a typed number is read rightly, or refused", () => {
  const parse = (typed: string) => parseTyped({ name: "Cost", type: "number" }, typed);
  expect(["", "0", "-2,5", "0,125", "1200.125"].map(parse)).toEqual([null, 0, -2.5, 0.125, 1200.125]);
  for (const wrong of ["1,000", "1,000.5", "ten", "Infinity"]) expect(() => parse(wrong)).toThrow("“Cost”");
});

test("an address gets a scheme, and only a safe one is a link", () => {
  const link = (typed: string) => safeAddress(String(parseTyped({ name: "Spec", type: "url" }, typed)));
  expect(["example.com:8080/a", "mailto:a@example.com", "javascript:alert(1)"].map(link)).toEqual([
    "https://example.com:8080/a",
    "mailto:a@example.com",
    undefined,
  ]);
});
