import { expect, test } from "vitest";

import { compare, mergeWalks, onlyField } from "./graph";
import { buildScene } from "./scene";

/** An upstream walk from `start`, over edges written as "from to expression". */
function walk(start, edges, more = []) {
  const parsed = edges.map((edge) => edge.split(" "));
  const names = [...new Set([start, ...parsed.flatMap((edge) => edge.slice(0, 2))])];
  const nodes = names.map((name) => ({
    name,
    kind: "table",
    source: "default",
    schema: "",
    dataset: name,
    depth: name === start ? 0 : -1,
    has_more: more.includes(name),
  }));
  const job = { project: "p", name: "job" };
  const lineage = {
    nodes,
    incomplete_jobs: [],
    revision: 1,
    edges: parsed.map(([from, to, expression]) => ({
      from,
      to,
      kind: "table",
      certainty: "certain",
      fields: [],
      hops: [{ job, expression }],
    })),
  };
  return { start, side: "upstream", lineage };
}

test("an expansion counts from its start, and only while its start is in the graph", () => {
  const graph = mergeWalks("c", [
    walk("c", ["b c"], ["b"]),
    walk("b", ["a b"], ["a"]),
    walk("gone", ["x gone"]),
  ]);
  expect(
    [...graph.nodes].map(([name, node]) => [name, node.distance.upstream, node.more.size]),
  ).toEqual([
    ["c", 0, 0],
    ["b", 1, 0],
    ["a", 2, 1],
  ]);
});

test("a comparison marks what was added, removed and changed", () => {
  const then = mergeWalks("t", [walk("t", ["same t x", "old t x", "edited t x"])]);
  const now = mergeWalks("t", [walk("t", ["same t x", "new t x", "edited t x+1"])]);
  const changes = Object.fromEntries(
    [...compare(then, now).edges.values()].map((edge) => [edge.from, edge.change]),
  );
  expect(changes).toEqual({ same: undefined, new: "added", old: "removed", edited: "changed" });
});

test("a job that writes two tables does not join their inputs", () => {
  const graph = mergeWalks("t", [walk("t", ["a x", "b y", "x t", "y t"])]);
  const { links } = buildScene(graph, "t", { jobs: true });
  const next = (box) => links.filter((link) => link.fromBox === box).map((link) => link.toBox);
  expect(next("a").flatMap(next)).toEqual(["x"]);
});

test("a temporary table is kept where the graph ends at it", () => {
  const graph = mergeWalks("t", [walk("t", ["a mid_tmp", "mid_tmp t", "end_tmp t"])]);
  expect(
    buildScene(graph, "t", { foldTmp: true })
      .links.map(({ id }) => id)
      .sort(),
  ).toEqual(["a > t", "end_tmp > t"]);
});

test("thousands of temporary tables are folded within the time limit", () => {
  const edges = Array.from({ length: 9000 }, (_, n) => [`a${n} tmp_${n}`, `tmp_${n} t`]);
  const scene = buildScene(mergeWalks("t", [walk("t", edges.flat())]), "t", { foldTmp: true });
  expect(scene.links.flatMap((link) => link.edges)).toHaveLength(18_000);
  expect(scene.boxes.filter(({ id }) => id.startsWith("tmp"))).toEqual([]);
}, 5000);

test("what lies behind a group is counted", () => {
  const fan = Array.from({ length: 20 }, (_, n) => `f${n + 10} t`);
  const scene = buildScene(mergeWalks("t", [walk("t", [...fan, "far f29"])]), "t", {});
  expect([scene.boxes.length, scene.boxes.at(-1).members.length, scene.leftOut]).toEqual([
    8, 14, 1,
  ]);
});

test("a field's trace keeps the readers of that field, of what holds it, and of the whole", () => {
  const down = walk("log", ["log id x", "log idea x", "log user x", "log all x", "idea later x"]);
  const used = [["$.user.id"], ["$.user.idea"], ["$.user"], [], []];
  down.lineage.edges.forEach((edge, index) => (edge.fields = used[index]));
  const graph = mergeWalks("log", [{ ...down, side: "downstream" }]);
  expect([...onlyField(graph, "log", "$.user[].id").nodes.keys()]).toEqual([
    "log",
    "id",
    "user",
    "all",
  ]);
});

test("placeholders of two walks are not taken for each other", () => {
  const up = walk("a", ["hidden-1 a"]);
  const down = { ...walk("a", ["a hidden-1"]), side: "downstream" };
  for (const { lineage } of [up, down]) lineage.nodes[1].hidden = true;
  expect(
    [...mergeWalks("a", [up, down]).nodes.values()].filter((node) => node.hidden),
  ).toHaveLength(2);
});
