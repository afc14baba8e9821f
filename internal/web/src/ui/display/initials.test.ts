import { expect, test } from "vitest";
import { initialsOf } from "./initials";

test("initials leave out a provider's name", () => {
  expect(["Ann van Lee", "octocat (GitHub)"].map((name) => initialsOf(name, 2))).toEqual(["AV", "O"]);
});
