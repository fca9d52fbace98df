import type { Schemas } from "@/api/client";
import { groupBy } from "@/components/groupBy";

import { distinctJobs, type Graph, type GraphEdge, type GraphNode } from "./graph";
import type { Side } from "./view";

export interface Impact {
  node: GraphNode;
  side: Side;
  distance: number;
  /** The edges that tie it to the centre: those that read it upstream, or write it downstream. */
  edges: GraphEdge[];
  jobs: Schemas["JobName"][];
}

/** The graph as a list, the nearest first on each side. */
export function impactOf(graph: Graph, centre: string): Impact[] {
  return (["upstream", "downstream"] as const).flatMap((side) => {
    const onSide = [...graph.edges.values()].filter((edge) => edge.sides.has(side));
    const ties = groupBy(onSide, (edge) => (side === "upstream" ? edge.from : edge.to));
    return [...graph.nodes.values()]
      .flatMap((node) => {
        const distance = node.distance[side];
        if (distance === undefined || node.asset.name === centre) return [];
        const edges = ties.get(node.asset.name) ?? [];
        return {
          node,
          side,
          distance,
          edges,
          jobs: distinctJobs(edges.flatMap(({ hops }) => hops.map((hop) => hop.job))),
        };
      })
      .sort((a, b) => a.distance - b.distance || (a.node.asset.name < b.node.asset.name ? -1 : 1));
  });
}
