import { expect, test } from "vitest";
import { mayNotBeGitHub, repositoryName, serverAddress } from "./addresses";

test.each([
  ["https://git.example", " ann/site ", "https://git.example"],
  ["https://git.example", "https://git.example/ann/site/issues/3?x#y", "https://git.example"],
  ["https://git.example", "git.example/ann/site", "https://git.example"],
  ["https://git.example", "git@git.example:ann/site.git", "https://git.example"],
  ["https://git.example", "gitea@git.example:ann/site.git", "https://git.example"],
  ["https://git.example", "ssh://git@git.example:2222/ann/site.git", "https://git.example"],
  ["https://git.example/Ann/site/issues", "ann/site", "https://git.example"],
  ["https://git.example/ann/site.git", "https://git.example/ann/site.git", "https://git.example"],
  ["https://git.example/ann/site", "https://git.example/ann/site/pulls", "https://git.example"],
  ["https://example.com/git", "https://example.com/git/ann/site.git", "https://example.com/git"],
  ["https://example.com/git/ann/site", "ann/site", "https://example.com/git"],
])("the server %s and the repository %s", (server, repository, address) => {
  expect(repositoryName(repository, server)).toBe("ann/site");
  expect(serverAddress(server, "ann/site")).toBe(address);
});

test("an owner with a dot is no host", () => {
  expect(repositoryName("ann.lee/site/")).toBe("ann.lee/site");
});

test("another provider's address is noticed", () => {
  const typed = ["https://codeberg.org/ann/site", "https://github.com/ann/site", "ann.lee/site"];
  expect(typed.map(mayNotBeGitHub)).toEqual([true, false, false]);
});
