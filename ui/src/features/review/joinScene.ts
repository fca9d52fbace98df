import type { Schemas } from "@/api/client";
import { groupBy } from "@/components/groupBy";
import type { DatasetBox, Link, Scene } from "@/features/lineage/scene";

/** More than these make a tangle. */
const MOST_DRAWN = 8;

/** The table and those that most statements join, each to one that is there already. */
export function mostJoined({ tables, joins, ...diagram }: Schemas["JoinDiagram"]) {
  const kept = new Set([tables[0]?.name]);
  const byUse = joins.toSorted((a, b) => b.statements - a.statements);
  while (kept.size <= MOST_DRAWN) {
    const next = byUse.find(({ left, right }) => kept.has(left) !== kept.has(right));
    if (!next) break;
    kept.add(next.left).add(next.right);
  }
  const drawn = joins.filter(({ left, right }) => kept.has(left) && kept.has(right));
  const keysOf = (name: string) =>
    drawn.flatMap((join) => [
      ...(join.left === name ? join.left_columns : []),
      ...(join.right === name ? join.right_columns : []),
    ]);
  return {
    ...diagram,
    joins: drawn,
    tables: tables
      .filter(({ name }) => kept.has(name))
      .map((table) => ({ ...table, keys: [...new Set(keysOf(table.name))].sort() })),
  };
}

/** The table in the middle, and those joined to it on either side in turn, key to key. */
export function joinScene({ tables, joins }: Schemas["JoinDiagram"]): Scene {
  const centre = tables[0]?.name ?? "";
  const places = new Map([[centre, 0]]);
  const ends = joins.flatMap(({ left, right }) => [
    { near: left, far: right },
    { near: right, far: left },
  ]);
  const neighbours = groupBy(ends, ({ near }) => near);
  for (const [table, place] of places) {
    for (const { far } of neighbours.get(table) ?? []) {
      if (!places.has(far))
        places.set(far, place + (Math.sign(place) || (places.size % 2 ? 1 : -1)));
    }
  }
  const links = joins.flatMap(({ left, right, left_columns, right_columns }) =>
    left_columns.map((column, index): Link => {
      const ends = [
        [left, column],
        [right, right_columns[index]],
      ] as const;
      const isForwards = (places.get(left) ?? 0) <= (places.get(right) ?? 0);
      const [start, end] = isForwards ? ends : [ends[1], ends[0]];
      const [from, to] = [start.join("."), end.join(".")];
      return {
        id: `${from} > ${to}`,
        from,
        to,
        fromBox: start[0],
        toBox: end[0],
        edges: [],
        style: "key",
        isUncertain: false,
      };
    }),
  );
  const boxes = tables.map(({ keys, ...asset }): DatasetBox => {
    const rows = keys.map((column) => ({
      asset: { ...asset, name: `${asset.name}.${column}`, column, comment: null },
      distance: {},
      more: new Set<never>(),
    }));
    return {
      type: "dataset",
      id: asset.name,
      asset,
      nodes: rows,
      rows,
      hiddenRows: 0,
      fields: new Map(),
    };
  });
  const distinct = [...new Map(links.map((link) => [link.id, link])).values()];
  return {
    centre,
    centreBox: centre,
    isTrace: true,
    isUnlayered: true,
    boxes,
    links: distinct,
    leftOut: 0,
  };
}
