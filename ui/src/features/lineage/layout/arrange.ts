// Orders and places the boxes of each column by the barycentre method, counting from the very
// rows that links join. Long links take part as lanes, so that they pass between boxes.
import { groupBy } from "@/components/groupBy";

import { assignRanks } from "./ranks";
import { GAP, known, laneId, mean, type Places, type Shape } from "./shape";

const SWEEPS = 12;
const SMOOTHINGS = 16;
const LANE_GAP = 9;

interface Item {
  id: string;
  rank: number;
  height: number;
  y: number;
  left: Tie[];
  right: Tie[];
}

/** A link's part between neighbouring columns, seen from one end. */
interface Tie {
  other: Item;
  ownY: number;
  otherY: number;
}

export function arrange(shape: Shape): Places {
  const items = itemsOf(shape);
  const columns = [...groupBy(items.values(), (item) => item.rank)]
    .sort(([a], [b]) => a - b)
    .map(([, column]) => column);
  untangle(columns);
  for (let pass = 0; pass < SMOOTHINGS; pass++) {
    for (const column of pass % 2 ? columns : columns.toReversed()) {
      pack(column, (item) => wantedY(item, [...item.left, ...item.right]));
    }
  }
  // Smoothing leaves a chain slightly sloped, so its links are levelled.
  for (const column of columns.toReversed()) {
    pack(column, (item) =>
      item.right.length === 1 && item.left.length <= 1 ? wantedY(item, item.right) : item.y,
    );
  }
  const spot = (id: string) => ({ rank: known(items, id).rank, y: Math.round(known(items, id).y) });
  return {
    spots: new Map(shape.boxes.map((box) => [box.id, { ...box, ...spot(box.id) }])),
    lanes: new Map(
      [...items.values()].filter(({ height }) => !height).map(({ id }) => [id, spot(id).y]),
    ),
  };
}

function itemsOf(shape: Shape): Map<string, Item> {
  const ranks = assignRanks(shape);
  const items = new Map<string, Item>();
  const add = (id: string, rank: number, height: number): Item => {
    const item = { id, rank, height, y: 0, left: [], right: [] };
    items.set(id, item);
    return item;
  };
  const tie = (from: Item, fromY: number, to: Item, toY: number): void => {
    from.right.push({ other: to, ownY: fromY, otherY: toY });
    to.left.push({ other: from, ownY: toY, otherY: fromY });
  };
  for (const { id, height } of shape.boxes) add(id, known(ranks, id), height);
  for (const link of shape.links) {
    const target = known(items, link.to);
    let [last, lastY] = [known(items, link.from), link.fromY];
    if (last.rank >= target.rank) continue;
    for (let rank = last.rank + 1; rank < target.rank; rank++) {
      const id = laneId(link, rank);
      if (!items.has(id)) tie(last, lastY, add(id, rank, 0), 0);
      [last, lastY] = [known(items, id), 0];
    }
    tie(last, lastY, target, link.toY);
  }
  return items;
}

/** Sweeps to and fro, and keeps the order with the fewest crossings. */
function untangle(columns: Item[][]): void {
  let best = { crossings: Infinity, places: new Map<Item, number>() };
  for (const column of columns) pack(column, () => 0);
  for (let sweep = 0; sweep < SWEEPS && best.crossings > 0; sweep++) {
    const side = sweep % 2 ? "left" : "right";
    for (const column of side === "left" ? columns : columns.toReversed()) {
      const wanted = (item: Item): number =>
        wantedY(item, item[side].length ? item[side] : [...item.left, ...item.right]);
      const middles = new Map(column.map((item) => [item.id, wanted(item) + item.height / 2]));
      column.sort((a, b) => known(middles, a.id) - known(middles, b.id));
      pack(column, wanted);
    }
    const crossings = columns.reduce((sum, column) => sum + crossingsAfter(column), 0);
    if (crossings < best.crossings)
      best = { crossings, places: new Map(columns.flat().map((item) => [item, item.y])) };
  }
  for (const [item, y] of best.places) item.y = y;
  for (const column of columns) column.sort((a, b) => a.y - b.y);
}

function wantedY(item: Item, ties: Tie[]): number {
  return ties.length
    ? mean(ties.map(({ other, otherY, ownY }) => other.y + otherY - ownY))
    : item.y;
}

function crossingsAfter(column: Item[]): number {
  const ends = column
    .flatMap((item) =>
      item.right.map(({ other, ownY, otherY }) => [item.y + ownY, other.y + otherY] as const),
    )
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const sorted: number[] = [];
  let crossings = 0;
  for (const [, y] of ends) {
    const at = sorted.findLastIndex((other) => other <= y) + 1;
    crossings += sorted.length - at;
    sorted.splice(at, 0, y);
  }
  return crossings;
}

/** Puts items as near to where they want to be as their order allows (pool adjacent violators). */
function pack(column: Item[], wanted: (item: Item) => number): void {
  const blocks: { members: [Item, number][]; sum: number }[] = [];
  let offset = 0;
  column.forEach((item, index) => {
    const above = column[index - 1];
    if (above)
      offset +=
        above.height +
        (above.height || item.height ? (above.height && item.height ? GAP : GAP * 0.7) : LANE_GAP);
    let block = { members: [[item, offset]] as [Item, number][], sum: wanted(item) - offset };
    for (
      let last = blocks.at(-1);
      last && last.sum / last.members.length > block.sum / block.members.length;
      last = blocks.at(-1)
    ) {
      last.members.push(...block.members);
      last.sum += block.sum;
      block = last;
      blocks.pop();
    }
    blocks.push(block);
  });
  for (const { members, sum } of blocks)
    for (const [item, offset] of members) item.y = sum / members.length + offset;
}
