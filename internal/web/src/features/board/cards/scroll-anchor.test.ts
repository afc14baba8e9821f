import { expect, test } from "vitest";
import { keepsTopCard } from "./scroll-anchor";

const cards = (letters: string) => [...letters].map((letter) => ({ id: letter.charCodeAt(0) }));

// The capitals are in view.
test.for([
  ["cards are added above", "xyzabcdefgHIJKLmnopqrs", true],
  ["cards leave from above", "fgHIJKLmnopqrs", true],
  ["a card in view goes to the top", "JabcdefgHIKLmnopqrs", true],
  ["a card from below goes to the top", "sabcdefgHIJKLmnopqr", true],
  ["the top card goes down one", "abcdefgIHJKLmnopqrs", false],
  ["the top card goes to the top", "HabcdefgIJKLmnopqrs", false],
  ["the top two go to the end", "abcdefgJKLmnopqrsHI", false],
  ["the top card leaves", "abcdefgIJKLmnopqrs", false],
  ["every card leaves", "", false],
] as const)("%s", ([, after, keeps]) => {
  expect(keepsTopCard(cards("abcdefgHIJKLmnopqrs"), cards(after), { startIndex: 7, endIndex: 11 })).toBe(keeps);
});
