/** Keeps the last copy of each, in the place of the first. An item that changed between two pages can be on both. */
export const uniqueById = <Item extends { id: number }>(items: Item[]) => [
  ...new Map(items.map((item) => [item.id, item])).values(),
];
