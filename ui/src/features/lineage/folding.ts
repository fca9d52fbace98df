import { isFile, shortName } from "@/api/assets";

import type { GraphEdge } from "./graph";
import type { DatasetBox } from "./scene";
import type { Side } from "./view";

/** A dataset with more new neighbours than this on one side shows a few and folds the rest. */
const MAX_FAN = 12;
const KEPT_OF_FAN = 6;
export const MAX_BOXES = 500;

/** A way from one node to another, over one edge or several. */
export interface Strand {
  from: string;
  to: string;
  edges: GraphEdge[];
}

export interface Group {
  type: "group";
  id: string;
  side: Side;
  /** The names of its datasets. */
  members: string[];
  /** The last of their siblings that has a box of its own. */
  after?: string;
}

const isTemporary = ({ asset }: DatasetBox): boolean =>
  isFile(asset) || [shortName(asset), asset.schema].some((name) => /(^|_)te?mp(_|\d*$)/.test(name));

const keyOf = ({ from, to }: Omit<Strand, "edges">): string => `${from} > ${to}`;

/** Takes temporary tables and files out of `datasets`, and joins what they read to what reads them. */
export function bypassTemporary(
  strands: Strand[],
  datasets: Map<string, DatasetBox>,
  centre: string,
): Strand[] {
  const all = new Map<string, Strand>();
  const touching = new Map<string, Set<string>>();
  function add(strand: Strand): void {
    all.set(keyOf(strand), strand);
    for (const end of [strand.from, strand.to])
      touching.set(end, (touching.get(end) ?? new Set<string>()).add(keyOf(strand)));
  }
  function waysOf(name: string) {
    const near = [...(touching.get(name) ?? [])].flatMap((key) => all.get(key) ?? []);
    return {
      inputs: near.filter(({ from }) => from !== name),
      outputs: near.filter(({ to }) => to !== name),
    };
  }
  function bypass(name: string): void {
    const { inputs, outputs } = waysOf(name);
    for (const key of touching.get(name) ?? []) all.delete(key);
    for (const input of inputs) {
      for (const { to, edges } of outputs) {
        const ends = { from: input.from, to };
        const joined = new Set([...(all.get(keyOf(ends))?.edges ?? []), ...input.edges, ...edges]);
        add({ ...ends, edges: [...joined] });
      }
    }
  }

  strands.forEach(add);
  for (const box of [...datasets.values()].filter((box) => box.id !== centre && isTemporary(box))) {
    const isBetween = box.nodes.every(({ asset, more }) => {
      const { inputs, outputs } = waysOf(asset.name);
      return inputs.length && outputs.length && !more.size;
    });
    // Where the graph ends at it, folding it would hide an input or an output.
    if (!isBetween) continue;
    for (const { asset } of box.nodes) bypass(asset.name);
    datasets.delete(box.id);
  }
  return [...all.values()];
}

/**
 * Walks out from the centre and gives each dataset that it reaches a home: its own box, or a
 * group. What lies only beyond a group's members has none.
 */
export function foldFans(
  strands: Strand[],
  boxOf: (node: string) => string,
  centre: string,
  shown: Set<string>,
) {
  const homes = new Map([[centre, centre]]);
  const groups: Group[] = [];
  let boxes = 1;
  for (const side of ["upstream", "downstream"] as const) {
    const neighbours = neighboursOn(side, strands, boxOf);
    const queue = new Set([centre]);
    for (const box of queue) {
      const id = `group:${side}:${box}`;
      const near = [...(neighbours.get(box) ?? [])];
      const fresh = near.filter((name) => !homes.has(name)).sort();
      const wanted = fresh.length <= MAX_FAN || shown.has(id) ? fresh.length : KEPT_OF_FAN;
      const members: string[] = [];
      fresh.forEach((name, index) => {
        const isKept = shown.has(name) || (index < wanted && boxes < MAX_BOXES);
        homes.set(name, isKept ? name : id);
        if (isKept) boxes += 1;
        else members.push(name);
      });
      if (members.length)
        groups.push({
          type: "group",
          id,
          side,
          members,
          after: fresh.findLast((name) => homes.get(name) === name),
        });
      for (const name of near) if (homes.get(name) === name) queue.add(name);
    }
  }
  return { homes, groups };
}

function neighboursOn(
  side: Side,
  strands: Strand[],
  boxOf: (node: string) => string,
): Map<string, Set<string>> {
  const neighbours = new Map<string, Set<string>>();
  for (const { from, to, edges } of strands) {
    if (!edges.some((edge) => edge.sides.has(side))) continue;
    const [near, far] = side === "upstream" ? [boxOf(to), boxOf(from)] : [boxOf(from), boxOf(to)];
    neighbours.set(near, (neighbours.get(near) ?? new Set<string>()).add(far));
  }
  return neighbours;
}
