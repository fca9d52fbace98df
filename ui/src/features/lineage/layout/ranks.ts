import { groupBy } from "@/components/groupBy";

import { known, type Shape } from "./shape";

/**
 * Gives each box its column. Links run left to right unless they close a cycle, and each layer
 * of the warehouse has columns of its own. A box fed by a later layer joins that layer's columns.
 */
export function assignRanks(shape: Shape): Map<string, number> {
  const order = topologicalOrder(shape);
  const position = new Map(order.map((id, index) => [id, index]));
  const forward = shape.links.filter(({ from, to }) => known(position, from) < known(position, to));
  const inputs = groupBy(forward, (link) => link.to);
  const outputs = groupBy(forward, (link) => link.from);

  const stages = new Map(shape.boxes.map(({ id, stage }) => [id, stage ?? -1]));
  for (const id of order) {
    const before = (inputs.get(id) ?? []).map((link) => known(stages, link.from));
    stages.set(id, Math.max(known(stages, id), ...before));
  }

  const ranks = new Map<string, number>();
  const limits = new Map<string, number>();
  let start = 0;
  for (const [, ids] of [...groupBy(order, (id) => known(stages, id))].sort(([a], [b]) => a - b)) {
    for (const id of ids) {
      const after = (inputs.get(id) ?? []).map((link) => known(ranks, link.from) + 1);
      ranks.set(id, Math.max(start, ...after));
    }
    start = Math.max(...ids.map((id) => known(ranks, id))) + 1;
    for (const id of ids) limits.set(id, start - 1);
  }

  // A box moves up to its readers where that does not lengthen its links overall.
  for (const id of order.toReversed()) {
    const readers = (outputs.get(id) ?? []).map((link) => known(ranks, link.to) - 1);
    if (readers.length >= Math.max(1, inputs.get(id)?.length ?? 0))
      ranks.set(id, Math.min(known(limits, id), ...readers));
  }
  return ranks;
}

/** Depth first, from the earliest layers, so that a cycle is cut at the link that runs back. */
function topologicalOrder({ boxes, links }: Shape): string[] {
  const outputs = groupBy(links, (link) => link.from);
  const fed = new Set(links.filter(({ from, to }) => from !== to).map(({ to }) => to));
  const seen = new Set<string>();
  const finished: string[] = [];
  function visit(id: string): void {
    if (seen.has(id)) return;
    seen.add(id);
    for (const link of outputs.get(id) ?? []) visit(link.to);
    finished.push(id);
  }
  const starts = boxes.toSorted(
    (a, b) => Number(fed.has(a.id)) - Number(fed.has(b.id)) || (a.stage ?? 99) - (b.stage ?? 99),
  );
  for (const { id } of starts) visit(id);
  return finished.reverse();
}
