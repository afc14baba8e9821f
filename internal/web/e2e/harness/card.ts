import { type BrowserContextOptions, expect } from "@playwright/test";
import { unwrap } from "@/api/problem";
import { type Account, byId, type TestBoard } from "./account";
import type { Screen } from "./screen";

type Open = (who: Account, path: string, options?: BrowserContextOptions) => Promise<Screen>;

/** Opens a browser on a card's dialog. */
export async function openCard(
  open: Open,
  who: Account,
  board: TestBoard,
  title: string,
  options?: BrowserContextOptions,
) {
  const screen = await open(who, `${board.path}?card=${board.cardId(title)}`, options);
  await expect(screen.page.getByRole("tab", { name: "History" })).toBeVisible();
  return screen;
}

/** Opens a picker by its button, searches for a name, and takes the first match. */
export async function pick(screen: Screen, button: string | RegExp, name: string) {
  await screen.button(button).click();
  await screen.page.keyboard.type(name);
  await expect(screen.page.getByRole("listbox")).not.toHaveAttribute("aria-busy", "true");
  await expect(screen.page.getByRole("option").first()).toContainText(name);
  await screen.page.keyboard.press("Enter");
}

export const comment = (who: Account, cardId: number, body: string) =>
  unwrap(who.api.POST("/api/v1/cards/{id}/comments", { ...byId(cardId), body: { body } }));

export const daysAfter = (date: string, days: number) =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

/** A board whose Done and Dropped columns are of those kinds. */
export async function boardWithKinds(owner: Account, titles: string[], name?: string) {
  const board = await owner.createBoard({ "To do": titles, Done: [], Dropped: [] }, name);
  for (const [column, kind] of [
    ["Done", "done"],
    ["Dropped", "dropped"],
  ] as const) {
    await unwrap(owner.api.PATCH("/api/v1/columns/{id}", { ...byId(board.columnId(column)), body: { kind } }));
  }
  return board;
}
