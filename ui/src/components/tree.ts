import { groupBy } from "./groupBy";

/** Each item after its parent, with its depth. One whose parent is not among them is a root. */
export function inTreeOrder<Item>(
  items: Item[],
  idOf: (item: Item) => string,
  parentOf: (item: Item) => string | null | undefined,
): (Item & { depth: number })[] {
  const ids = new Set<unknown>(items.map(idOf));
  const children = groupBy(items, (item) => (ids.has(parentOf(item)) ? parentOf(item) : null));
  const below = (id: string | null, depth: number): (Item & { depth: number })[] =>
    (children.get(id) ?? []).flatMap((item) => [
      { ...item, depth },
      ...below(idOf(item), depth + 1),
    ]);
  return below(null, 0);
}
