// What is drawn of a graph: a box for each dataset, group or job, and the links between them.
import { isFile, LAYERS, qualifier, shortName, type AssetSummary } from "@/api/assets";
import type { Schemas } from "@/api/client";

import { bypassTemporary, foldFans, type Group, type Strand } from "./folding";
import {
  distinctJobs,
  isRowEdge,
  type Change,
  type Graph,
  type GraphEdge,
  type GraphNode,
} from "./graph";
import { HEAD, ROW, type Shape } from "./layout/shape";
import type { View } from "./view";

const MAX_TRACED_ROWS = 40;
const MAX_LISTED_ROWS = 9;
const FILTER_HEIGHT = 36;

export interface DatasetBox {
  type: "dataset";
  id: string;
  /** The dataset, or one of its columns. */
  asset: AssetSummary;
  /** The graph's nodes that it stands for. */
  nodes: GraphNode[];
  /** The traced columns that it shows, and how many more there are. */
  rows: GraphNode[];
  hiddenRows: number;
  /** The parts of traced columns that are read, as JSON paths. */
  fields: Map<string, string[]>;
  /** All its columns, if they are open. */
  columns?: Schemas["AssetColumn"][];
  change?: Change;
}

export interface JobBox {
  type: "job";
  id: string;
  job: Schemas["JobName"];
}

export type Box = DatasetBox | JobBox | Group;

export interface Link extends Strand {
  id: string;
  fromBox: string;
  toBox: string;
  /** Whether it carries a value, only chooses among values, decides which rows are written, or joins two keys. */
  style: "value" | "condition" | "row" | "key";
  isUncertain: boolean;
  change?: Change;
}

export interface Scene {
  centre: string;
  centreBox: string;
  /** Whether its links join columns. */
  isTrace: boolean;
  /** Whether left and right say nothing of the flow of data. */
  isUnlayered?: boolean;
  boxes: Box[];
  links: Link[];
  /** How many datasets are in no box and no group. */
  leftOut: number;
}

type Options = Pick<View, "show" | "jobs" | "foldTmp">;

export function buildScene(
  graph: Graph,
  centre: string,
  options: Options,
  columns?: Map<string, Schemas["AssetColumn"][]>,
): Scene {
  const boxOf = (name: string): string => {
    const node = graph.nodes.get(name);
    return node ? node.asset.dataset : name;
  };
  const centreBox = boxOf(centre);
  const isTrace = centreBox !== centre;
  const datasets = datasetBoxes(graph, centre, isTrace ? undefined : columns);
  let strands = strandsOf(graph);
  if (options.foldTmp) strands = bypassTemporary(strands, datasets, centreBox);

  const { homes, groups } = foldFans(strands, boxOf, centreBox, new Set(options.show));
  const boxes: Box[] = [
    ...[...datasets.values()].filter(({ id }) => homes.get(id) === id),
    ...groups,
  ];
  const end = (name: string): [string, string] | undefined => {
    const home = homes.get(boxOf(name));
    return home === undefined ? undefined : [home === boxOf(name) ? name : home, home];
  };
  const links = joinLinks(strands, end, new Set(groups.map(({ id }) => id)));
  const scene = { centre, centreBox, isTrace, boxes, links, leftOut: datasets.size - homes.size };
  return options.jobs && !isTrace ? withJobs(scene) : scene;
}

/** Every column and edge of a small graph, with nothing folded. */
export function wholeScene(graph: Graph, centre: string): Scene {
  const boxOf = (name: string): string => graph.nodes.get(name)?.asset.dataset ?? name;
  return {
    centre,
    centreBox: boxOf(centre),
    isTrace: true,
    boxes: [...datasetBoxes(graph, centre).values()],
    links: joinLinks(strandsOf(graph), (name) => [name, boxOf(name)], new Set()),
    leftOut: 0,
  };
}

const strandsOf = ({ edges }: Graph): Strand[] =>
  [...edges.values()].map((edge) => ({ from: edge.from, to: edge.to, edges: [edge] }));

function datasetBoxes(
  graph: Graph,
  centre: string,
  columns?: Map<string, Schemas["AssetColumn"][]>,
): Map<string, DatasetBox> {
  const boxes = new Map<string, DatasetBox>();
  for (const node of graph.nodes.values()) {
    const id = node.asset.dataset;
    const box: DatasetBox = boxes.get(id) ?? {
      type: "dataset",
      id,
      asset: node.asset,
      nodes: [],
      rows: [],
      hiddenRows: 0,
      fields: new Map(),
      columns: columns?.get(id),
      change: node.change,
    };
    box.nodes.push(node);
    if (node.change !== box.change) box.change = "changed";
    if (!node.asset.column) box.asset = node.asset;
    else if (box.rows.length < MAX_TRACED_ROWS || node.asset.name === centre) box.rows.push(node);
    else box.hiddenRows += 1;
    boxes.set(id, box);
  }
  for (const { from, fields } of graph.edges.values()) {
    const asset = graph.nodes.get(from)?.asset;
    const read = asset && fields.length ? boxes.get(asset.dataset)?.fields : undefined;
    read?.set(from, [...new Set([...(read.get(from) ?? []), ...fields])]);
  }
  return boxes;
}

/** One link for each pair of ends. An end is a node or a group, and the box that holds it. */
function joinLinks(
  strands: Strand[],
  end: (name: string) => [string, string] | undefined,
  groups: Set<string>,
): Link[] {
  const joined = new Map<string, Omit<Link, "style" | "isUncertain">>();
  for (const strand of strands) {
    const [start, finish] = [end(strand.from), end(strand.to)];
    if (!start || !finish || (start[0] === finish[0] && groups.has(start[0]))) continue;
    const id = `${start[0]} > ${finish[0]}`;
    const link = joined.get(id) ?? {
      id,
      from: start[0],
      fromBox: start[1],
      to: finish[0],
      toBox: finish[1],
      edges: [],
    };
    link.edges.push(...strand.edges);
    joined.set(id, link);
  }
  return [...joined.values()].map((link) => {
    const edges = [...new Set(link.edges)];
    return { ...link, edges, ...appearance(edges) };
  });
}

function appearance(edges: GraphEdge[]): Pick<Link, "style" | "isUncertain" | "change"> {
  const changes = new Set(edges.map((edge) => edge.change));
  const onlyChooses = edges.every(({ kind }) => kind === "condition" || kind === "window");
  return {
    style: edges.every(({ kind }) => isRowEdge(kind)) ? "row" : onlyChooses ? "condition" : "value",
    isUncertain: edges.some((edge) => edge.certainty !== "certain"),
    change: changes.size > 1 ? "changed" : [...changes][0],
  };
}

/** A job gets a box for each table that it writes, or its inputs would seem to feed them all. */
function withJobs(scene: Scene): Scene {
  const jobs = new Map<string, JobBox>();
  const links = new Map<string, Link>();
  const add = (fromBox: string, toBox: string, edges: GraphEdge[]): void => {
    const id = `${fromBox} > ${toBox}`;
    const all = [...(links.get(id)?.edges ?? []), ...edges];
    links.set(id, { id, from: fromBox, fromBox, to: toBox, toBox, edges: all, ...appearance(all) });
  };
  for (const link of scene.links) {
    const [edge] = link.edges;
    if (!edge?.hops.length || link.edges.length > 1 || link.fromBox === link.toBox) {
      links.set(link.id, link);
      continue;
    }
    for (const job of distinctJobs(edge.hops.map((hop) => hop.job))) {
      const id = `job:${job.project}/${job.name}:${link.toBox}`;
      const hops = edge.hops.filter(
        (hop) => hop.job.name === job.name && hop.job.project === job.project,
      );
      jobs.set(id, { type: "job", id, job });
      add(link.fromBox, id, [{ ...edge, hops }]);
      add(id, link.toBox, [{ ...edge, hops }]);
    }
  }
  return { ...scene, boxes: [...scene.boxes, ...jobs.values()], links: [...links.values()] };
}

/** A box's title, and what stands before it in the full name. Paths differ only at their ends. */
export function labelOf(asset: AssetSummary): [string, string] {
  const name = shortName(asset);
  const slash = name.lastIndexOf("/");
  const isPath = isFile(asset) && slash < name.length - 1;
  return isPath ? [name.slice(slash + 1), name.slice(0, slash + 1)] : [name, qualifier(asset)];
}

export const hasFilter = (box: DatasetBox): boolean => (box.columns?.length ?? 0) > MAX_LISTED_ROWS;

function heightOf(box: Box): number {
  if (box.type !== "dataset") return box.type === "job" ? 32 : HEAD;
  const listed = box.columns ? Math.max(1, Math.min(box.columns.length, MAX_LISTED_ROWS)) : 0;
  const rows = listed + box.rows.length + Math.sign(box.hiddenRows);
  return HEAD + rows * ROW + (rows ? 6 : 0) + (hasFilter(box) ? FILTER_HEIGHT : 0);
}

/** Charts and the like come after the last layer, and a group stands with its siblings. */
function stageOf(box: Box | undefined, boxes: Box[]): number | undefined {
  if (box?.type === "group")
    return stageOf(
      boxes.find(({ id }) => id === box.after),
      boxes,
    );
  if (box?.type !== "dataset") return undefined;
  if (["cube", "chart", "dashboard"].includes(box.asset.kind)) return LAYERS.length;
  const stage = LAYERS.indexOf(box.asset.layer ?? "");
  return stage < 0 ? undefined : stage;
}

/** The scene's sizes and connections: all that the layout needs. */
export function shapeOf({ boxes, links, isUnlayered }: Scene): Shape {
  const ports = new Map<string, number>();
  for (const box of boxes) {
    ports.set(box.id, Math.min(heightOf(box), HEAD) / 2);
    if (box.type !== "dataset") continue;
    box.rows.forEach(({ asset }, row) => ports.set(asset.name, HEAD + (row + 0.5) * ROW + 2));
  }
  const port = (name: string, box: string): number =>
    ports.get(name) ?? heightOf(boxes.find(({ id }) => id === box) as Box) - ROW / 2;
  return {
    boxes: boxes.map((box) => ({
      id: box.id,
      height: heightOf(box),
      stage: isUnlayered ? undefined : stageOf(box, boxes),
    })),
    links: links.map((link) => ({
      id: link.id,
      from: link.fromBox,
      to: link.toBox,
      fromY: port(link.from, link.fromBox),
      toY: port(link.to, link.toBox),
    })),
  };
}
