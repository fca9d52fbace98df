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

/** Takes temporary tables and files out of `datasets`, and joins what they read to what reads them. */
export function bypassTemporary(
  strands: Strand[],
  datasets: Map<string, DatasetBox>,
  centre: string,
): Strand[] {
  for (const box of [...datasets.values()].filter((box) => box.id !== centre && isTemporary(box))) {
    const ways = box.nodes.map(({ asset: { name } }) => ({
      name,
      isBetween:
        strands.some((s) => s.to === name && s.from !== name) &&
        strands.some((s) => s.from === name && s.to !== name),
    }));
    // Where the graph ends at it, folding it would hide an input or an output.
    if (ways.some(({ isBetween }) => !isBetween) || box.nodes.some(({ more }) => more.size))
      continue;
    for (const { name } of ways) strands = bypass(strands, name);
    datasets.delete(box.id);
  }
  return strands;
}

function bypass(strands: Strand[], name: string): Strand[] {
  const kept = new Map(
    strands.filter((s) => s.from !== name && s.to !== name).map((s) => [`${s.from} > ${s.to}`, s]),
  );
  const outputs = strands.filter((s) => s.from === name && s.to !== name);
  for (const input of strands.filter((s) => s.to === name && s.from !== name)) {
    for (const { to, edges } of outputs) {
      const key = `${input.from} > ${to}`;
      const all = new Set([...(kept.get(key)?.edges ?? []), ...input.edges, ...edges]);
      kept.set(key, { from: input.from, to, edges: [...all] });
    }
  }
  return [...kept.values()];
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
