import { flag, list, moment, oneOf, params, text } from "@/app/params";

/** All that decides what the lineage tab shows. It is the URL's query. */
export const readView = params({
  /** The column that is traced. Without one, the graph is of datasets. */
  column: text,
  /** The part of it that is followed downstream, as a JSON path. */
  field: text,
  direction: oneOf("upstream", "downstream"),
  depth: oneOf("1", "2", "3", "5", "all"),
  /** Nodes followed one hop further, as `side:name`, in the order in which they were. */
  expand: list,
  /** Datasets whose columns are listed. */
  open: list,
  /** Datasets taken out of a folded group, and groups unfolded whole. */
  show: list,
  rows: flag,
  jobs: flag,
  foldTmp: flag,
  asOf: moment,
  diff: flag,
  /** The link or the group that the lower panel is about. */
  link: text,
  group: text,
  table: flag,
  overlay: list,
});

export type View = ReturnType<typeof readView>;
export type Overlay = "quality" | "tags" | "runs";
export type Side = "upstream" | "downstream";

export const sidesOf = ({ direction }: View): Side[] =>
  direction ? [direction] : ["upstream", "downstream"];

/** A graph of datasets opens small. A column's path is narrow, so it is followed to its ends. */
export const depthOf = ({ depth, column }: View) => depth ?? (column ? "all" : "2");

/** The settings that still hold when another table or column becomes the centre. */
export function carriedOver(view: View): View {
  const { direction, rows, jobs, foldTmp, asOf, diff, table, overlay } = view;
  return { direction, rows, jobs, foldTmp, asOf, diff, table, overlay };
}

export function toggled(items: string[] = [], ...changed: string[]): string[] {
  const rest = items.filter((item) => !changed.includes(item));
  return rest.length < items.length ? rest : [...items, ...changed];
}
