type Cards = readonly { id: number }[];

/**
 * Whether a list should scroll to keep the top card of its view in place, now that its cards have changed.
 * It should when cards came or went above the view, but not when that card itself was moved.
 */
export function keepsTopCard(before: Cards, after: Cards, view: { startIndex: number; endIndex: number }): boolean {
  const indexes = new Map(after.map(({ id }, index) => [id, index]));
  const inView = before.slice(view.startIndex, view.endIndex + 1).map(({ id }) => indexes.get(id));
  const remaining = inView.filter((index) => index !== undefined).sort((a, b) => a - b);
  // Cards that are now far from most of the others were moved away.
  const median = remaining[Math.floor(remaining.length / 2)] ?? 0;
  const first = remaining.find((index) => median - index <= inView.length);
  return first !== undefined && first === inView[0];
}
