import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";

import { api, ApiError, body, queryClient } from "@/api/client";
import { assetQuery, type QueryOf } from "@/api/queries";
import { instant } from "@/app/params";

import { compare, mergeWalks, onlyField, type Graph, type Walk } from "./graph";
import { depthOf, sidesOf, type Side, type View } from "./view";

/** The most nodes of one walk. Those where it stops can be expanded. */
const MAX_NODES = 10_000;

const walkQuery = (query: QueryOf<"/api/v1/lineage">) =>
  queryOptions({
    queryKey: ["walk", query],
    queryFn: () => body(api.GET("/api/v1/lineage", { params: { query } })),
    structuralSharing: false,
  });

const isMissing = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

async function load(centre: string, view: View, as_of?: string): Promise<Graph> {
  const depth = depthOf(view) === "all" ? undefined : Number(depthOf(view));
  const rows = view.column ? view.rows : undefined;

  async function walk(start: string, side: Side, depth?: number): Promise<Walk[]> {
    const query = { asset: start, direction: side, depth, rows, as_of, limit: MAX_NODES };
    try {
      return [{ start, side, lineage: await queryClient.fetchQuery(walkQuery(query)) }];
    } catch (error) {
      // What exists today may not have existed then, and an old URL may expand what is gone.
      if (isMissing(error) && (as_of || start !== centre)) return [];
      throw error;
    }
  }

  const expansions = (view.expand ?? []).flatMap((key) =>
    sidesOf(view)
      .filter((side) => key.startsWith(`${side}:`))
      .map((side) => walk(key.slice(side.length + 1), side, 1)),
  );
  const walks = await Promise.all([
    ...sidesOf(view).map((side) => walk(centre, side, depth)),
    ...expansions,
  ]);
  return mergeWalks(centre, walks.flat());
}

/** The view's graph. The one before it stays until it has loaded. */
export function useGraph(dataset: string, view: View) {
  const { column, field, direction, depth, expand, rows, asOf, diff } = view;
  const centre = column ? `${dataset}.${column}` : dataset;
  const question = { column, field, direction, depth, rows, asOf, diff };
  return useQuery({
    queryKey: ["graph", dataset, question, expand],
    queryFn: async () => {
      const then = load(centre, view, instant(asOf));
      const graph =
        asOf && diff ? compare(...(await Promise.all([then, load(centre, view)]))) : await then;
      return {
        graph: field ? onlyField(graph, centre, field) : graph,
        centre,
        question: JSON.stringify(question),
      };
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
}

/** The columns of the datasets that the view has open. */
export function useOpenColumns({ open = [], asOf }: View) {
  const columnsOf = (name: string) =>
    queryClient.fetchQuery(assetQuery(name, instant(asOf))).then(
      (asset) => asset.columns,
      (error: unknown) => (isMissing(error) ? [] : Promise.reject(error)),
    );
  return useQuery({
    queryKey: ["open columns", open, asOf],
    queryFn: async () =>
      new Map(await Promise.all(open.map(async (name) => [name, await columnsOf(name)] as const))),
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
}
