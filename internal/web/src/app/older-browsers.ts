// Polyfills for what some browsers in use still lack.

Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key) => {
  const groups = new Map<Key, Item[]>();
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
};

if (!CSS.supports("field-sizing", "content")) void import("@/ui/controls/grow-text-areas");
