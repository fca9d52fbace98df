// General layout libraries neither keep a warehouse's layers in columns of their own nor keep
// boxes in place as a graph grows, so the layout is our own.
import { arrange } from "./arrange";
import { extend } from "./extend";
import {
  GUTTER,
  known,
  laneId,
  leftOf,
  WIDTH,
  type Layout,
  type Places,
  type Shape,
  type ShapeLink,
  type Spot,
} from "./shape";

/** More new boxes than this make a new picture, which is better arranged afresh. */
const MAX_ADDED = 40;

export function layOut(shape: Shape, previous?: Places): Layout {
  const added = shape.boxes.filter(({ id }) => !previous?.spots.has(id)).length;
  const isExtension = previous !== undefined && added <= MAX_ADDED && added < shape.boxes.length;
  const { spots, lanes } = isExtension ? extend(shape, previous) : arrange(shape);
  const paths = new Map<string, string>();
  for (const link of shape.links) {
    const [from, to] = [known(spots, link.from), known(spots, link.to)];
    paths.set(
      link.id,
      from.rank < to.rank ? forwards(link, from, to, lanes) : backwards(link, from, to),
    );
  }
  return { spots, lanes, paths, isExtension };
}

function forwards(link: ShapeLink, from: Spot, to: Spot, lanes: Map<string, number>): string {
  let y = from.y + link.fromY;
  let path = `M${leftOf(from.rank) + WIDTH} ${y}`;
  for (let rank = from.rank + 1; rank <= to.rank; rank++) {
    const isLast = rank === to.rank;
    const next = isLast ? to.y + link.toY : known(lanes, laneId(link, rank));
    const x = leftOf(rank);
    const middle = x - GUTTER / 2 - 4;
    path += `C${middle} ${y} ${middle} ${next} ${x - 8} ${next}H${isLast ? x : x + WIDTH}`;
    y = next;
  }
  return path;
}

/** Out to the right, over the top and in from the left. A self-read becomes a loop. */
function backwards(link: ShapeLink, from: Spot, to: Spot): string {
  const radius = 7;
  // Lower rows go round the outside of higher ones.
  const spread = Math.min(8, Math.max(link.fromY, link.toY) / 16);
  const [startX, startY] = [leftOf(from.rank) + WIDTH, from.y + link.fromY];
  const [endX, endY] = [leftOf(to.rank), to.y + link.toY];
  const [right, left] = [startX + 14 + spread, endX - 16 - spread];
  const top = (from.rank === to.rank ? from.y : Math.min(from.y, to.y)) - 8 - spread;
  const turn = endY > top ? radius : -radius;
  return [
    `M${startX} ${startY}H${right - radius}Q${right} ${startY} ${right} ${startY - radius}`,
    `V${top + radius}Q${right} ${top} ${right - radius} ${top}`,
    `H${left + radius}Q${left} ${top} ${left} ${top + turn}`,
    `V${endY - turn}Q${left} ${endY} ${left + radius} ${endY}H${endX}`,
  ].join("");
}
