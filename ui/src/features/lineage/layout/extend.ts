// Fits a changed shape around a layout that is on screen. A box that was there moves only when
// one above it has grown into its place.
import { groupBy } from "@/components/groupBy";

import {
  GAP,
  known,
  laneId,
  mean,
  type Places,
  type Shape,
  type ShapeBox,
  type ShapeLink,
  type Spot,
} from "./shape";

export function extend(shape: Shape, previous: Places): Places {
  const spots = new Map<string, Spot>();
  for (const box of shape.boxes) {
    const old = previous.spots.get(box.id);
    if (old) spots.set(box.id, { ...old, ...box });
  }
  for (const column of groupBy(spots.values(), (spot) => spot.rank).values()) {
    let bottom = -Infinity;
    for (const spot of column.sort((a, b) => a.y - b.y)) {
      // Rounding may have narrowed a gap by a pixel.
      if (spot.y < bottom + GAP - 1) spot.y = bottom + GAP;
      bottom = spot.y + spot.height;
    }
  }
  addBoxes(shape, spots);
  return { spots, lanes: lanesAround(shape.links, spots, previous.lanes) };
}

/** New boxes are placed outwards from the old, each beside those that it is linked to. */
function addBoxes({ boxes, links }: Shape, spots: Map<string, Spot>): void {
  const inputs = groupBy(links, (link) => link.to);
  const outputs = groupBy(links, (link) => link.from);
  let waiting = boxes.filter(({ id }) => !spots.has(id));
  while (waiting.length) {
    const next = waiting.filter((box) => {
      const sources = (inputs.get(box.id) ?? []).filter(({ from }) => spots.has(from));
      const targets = (outputs.get(box.id) ?? []).filter(({ to }) => spots.has(to));
      if (!sources.length && !targets.length) return true;
      spots.set(box.id, spotBeside(box, sources, targets, spots));
      return false;
    });
    if (next.length === waiting.length) throw new Error("a box is linked to no other");
    waiting = next;
  }
}

function spotBeside(
  box: ShapeBox,
  sources: ShapeLink[],
  targets: ShapeLink[],
  spots: Map<string, Spot>,
): Spot {
  const columns = groupBy(spots.values(), (spot) => spot.rank);
  const step = targets.length ? -1 : 1;
  let rank = targets.length
    ? Math.min(...targets.map(({ to }) => known(spots, to).rank)) - 1
    : Math.max(...sources.map(({ from }) => known(spots, from).rank)) + 1;
  while (columns.get(rank)?.every(({ stage }) => stage !== box.stage)) rank += step;
  const wanted = mean([
    ...sources.map((link) => known(spots, link.from).y + link.fromY - link.toY),
    ...targets.map((link) => known(spots, link.to).y + link.toY - link.fromY),
  ]);
  return {
    ...box,
    rank,
    y: nearestFree(Math.round(wanted), box.height, GAP, columns.get(rank) ?? []),
  };
}

function lanesAround(
  links: ShapeLink[],
  spots: Map<string, Spot>,
  previous: Map<string, number>,
): Map<string, number> {
  const columns = groupBy(spots.values(), (spot) => spot.rank);
  const lanes = new Map<string, number>();
  for (const link of links) {
    const [from, to] = [known(spots, link.from), known(spots, link.to)];
    let y = from.y + link.fromY;
    for (let rank = from.rank + 1; rank < to.rank; rank++) {
      const id = laneId(link, rank);
      y = lanes.get(id) ?? nearestFree(previous.get(id) ?? y, 0, GAP / 3, columns.get(rank) ?? []);
      lanes.set(id, y);
    }
  }
  return lanes;
}

function nearestFree(wanted: number, height: number, gap: number, column: Spot[]): number {
  const isFree = (y: number): boolean =>
    column.every((spot) => y + height + gap <= spot.y || y >= spot.y + spot.height + gap);
  const candidates = [
    wanted,
    ...column.flatMap((spot) => [spot.y + spot.height + gap, spot.y - height - gap]),
  ];
  return (
    candidates.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted)).find(isFree) ?? wanted
  );
}
