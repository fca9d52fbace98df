import type { Schemas } from "@/api/client";
import { groupBy } from "@/components/groupBy";

import type { Side } from "./view";

/** How today differs from the chosen date. */
export type Change = "added" | "removed" | "changed";

export interface GraphNode {
  asset: Schemas["AssetSummary"];
  tags?: Schemas["TagBadge"][];
  /** A nameless placeholder for what a policy hides from this user. */
  hidden?: boolean;
  /** Hops from the centre, on each side on which it was reached. */
  distance: Partial<Record<Side, number>>;
  /** The sides on which edges beyond it are not loaded. */
  more: Set<Side>;
  change?: Change;
}

export interface GraphEdge extends Readonly<Schemas["LineageEdge"]> {
  id: string;
  sides: Set<Side>;
  /** The revision of the scripts that its hops point into. */
  revision: number;
  change?: Change;
}

export interface Graph {
  nodes: Map<string, GraphNode>;
  edges: Map<string, GraphEdge>;
  incompleteJobs: Schemas["JobName"][];
}

export interface Walk {
  start: string;
  side: Side;
  lineage: Schemas["Lineage"];
}

export const isRowEdge = (kind: Schemas["EdgeKind"]): boolean =>
  ["filter", "join", "group", "sort"].includes(kind);

/** Joins walks into one graph. A walk counts only if an earlier one reached its start. */
export function mergeWalks(centre: string, walks: Walk[]): Graph {
  const graph: Graph = { nodes: new Map(), edges: new Map(), incompleteJobs: [] };
  for (const walk of walks) {
    const base = walk.start === centre ? 0 : graph.nodes.get(walk.start)?.distance[walk.side];
    if (base !== undefined) addWalk(graph, withOwnPlaceholders(walk), base);
  }
  graph.incompleteJobs = distinctJobs(graph.incompleteJobs);
  return graph;
}

/** Each walk numbers its placeholders from 1, and they are not those of another walk. */
function withOwnPlaceholders(walk: Walk): Walk {
  const { nodes, edges } = walk.lineage;
  const hidden = new Set(
    nodes.filter((node) => node.hidden).flatMap(({ name, dataset }) => [name, dataset]),
  );
  if (!hidden.size) return walk;
  const own = (name: string): string =>
    hidden.has(name) ? `${walk.side} ${walk.start} ${name}` : name;
  const lineage = {
    ...walk.lineage,
    nodes: nodes.map((node) => ({ ...node, name: own(node.name), dataset: own(node.dataset) })),
    edges: edges.map((edge) => ({ ...edge, from: own(edge.from), to: own(edge.to) })),
  };
  return { ...walk, lineage };
}

function addWalk(graph: Graph, { side, lineage }: Walk, base: number): void {
  for (const { depth, has_more, tags, hidden, ...asset } of lineage.nodes) {
    const node: GraphNode = graph.nodes.get(asset.name) ?? {
      asset,
      tags,
      hidden,
      distance: {},
      more: new Set(),
    };
    const known = node.distance[side];
    if (!has_more) node.more.delete(side);
    else if (known === undefined) node.more.add(side);
    node.distance[side] = Math.min(known ?? Infinity, base + Math.abs(depth));
    graph.nodes.set(asset.name, node);
  }
  for (const edge of lineage.edges) {
    const id = `${edge.from} > ${edge.to}`;
    const sides = new Set(graph.edges.get(id)?.sides).add(side);
    graph.edges.set(id, { ...edge, id, sides, revision: lineage.revision });
  }
  graph.incompleteJobs.push(...lineage.incomplete_jobs);
}

/** What edges that pass `follows` tie to the centre, on either side. */
export function around(
  graph: Graph,
  centre: string,
  follows: (edge: GraphEdge) => boolean = () => true,
): Graph {
  const edges = [...graph.edges.values()].filter(follows);
  const [reached, taken] = [new Set([centre]), new Set<GraphEdge>()];
  for (const [side, near, far] of [
    ["upstream", "to", "from"],
    ["downstream", "from", "to"],
  ] as const) {
    const ways = groupBy(
      edges.filter(({ sides }) => sides.has(side)),
      (edge) => edge[near],
    );
    const queue = new Set([centre]);
    for (const name of queue) {
      reached.add(name);
      for (const edge of ways.get(name) ?? []) {
        taken.add(edge);
        queue.add(edge[far]);
      }
    }
  }
  return {
    ...graph,
    nodes: new Map([...graph.nodes].filter(([name]) => reached.has(name))),
    edges: new Map([...graph.edges].filter(([, edge]) => taken.has(edge))),
  };
}

/** Leaves out the readers of a column that use only other parts of it. */
export function onlyField(graph: Graph, centre: string, field: string): Graph {
  const steps = (path: string): string => `${path.replace(/^\$|\[(\d*|\*)\]/g, "")}.`;
  const overlaps = (other: string): boolean =>
    steps(other).startsWith(steps(field)) || steps(field).startsWith(steps(other));
  return around(
    graph,
    centre,
    ({ from, fields }) => from !== centre || !fields.length || fields.some(overlaps),
  );
}

export function distinctJobs(jobs: Schemas["JobName"][]): Schemas["JobName"][] {
  return [...new Map(jobs.map((job) => [`${job.project}/${job.name}`, job])).values()];
}

/** Both graphs in one, with what differs marked. */
export function compare(then: Graph, now: Graph): Graph {
  const logic = ({ hops }: GraphEdge): string =>
    [...new Set(hops.map((hop) => hop.expression))].sort().join("\n");
  return {
    nodes: overlay(then.nodes, now.nodes, () => false),
    edges: overlay(then.edges, now.edges, (old, edge) => logic(old) !== logic(edge)),
    incompleteJobs: distinctJobs([...then.incompleteJobs, ...now.incompleteJobs]),
  };
}

function overlay<Item extends { change?: Change }>(
  then: Map<string, Item>,
  now: Map<string, Item>,
  differ: (old: Item, item: Item) => boolean,
): Map<string, Item> {
  const both = new Map<string, Item>();
  for (const [key, item] of now) {
    const old = then.get(key);
    both.set(key, { ...item, change: !old ? "added" : differ(old, item) ? "changed" : undefined });
  }
  for (const [key, old] of then) if (!now.has(key)) both.set(key, { ...old, change: "removed" });
  return both;
}

export const distanceOf = (node: GraphNode | undefined): number =>
  Math.min(...Object.values(node?.distance ?? {}));
