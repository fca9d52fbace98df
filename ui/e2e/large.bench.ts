// Prints how long large tables and graphs take to open, beside a small one. It asserts no time.
import type { Page } from "@playwright/test";

import { test } from "./fixtures";

const RUNS = 7;
const range = (count: number): number[] => [...Array(count).keys()];
const union = (tables: string[]): string =>
  tables.map((table) => `select id from ${table}`).join(" union all ");

test.use({ command: "serve" });

/** 300 tables in five layers, each of which reads three of the layer before. */
function mesh(): string {
  const layers = ["ods", "dwd", "dws", "dwt", "ads"];
  const name = (layer: number, n: number): string => `mesh.${layers[layer]}_${n % 60}`;
  const tables = range(5).flatMap((layer) =>
    range(60).map((n) =>
      layer
        ? `create table ${name(layer, n)} as ${union([n, n + 1, n * 7 + 3].map((other) => name(layer - 1, other)))};`
        : `create table ${name(0, n)} (id int);`,
    ),
  );
  return [...tables, `create table mesh.top as ${union(range(60).map((n) => name(4, n)))};`].join(
    "\n",
  );
}

/** From the start of navigation until `ready` is on the page, and the longest task on the way. */
async function open(
  page: Page,
  path: string,
  ready: string,
): Promise<{ ms: number; task: number }> {
  await page.goto(path, { waitUntil: "commit" });
  return page.evaluate(async (selector) => {
    const tasks = new PerformanceObserver(() => {});
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const ms = performance.now();
    tasks.observe({ type: "longtask", buffered: true });
    return { ms, task: Math.max(0, ...tasks.takeRecords().map(({ duration }) => duration)) };
  }, ready);
}

test("opening large tables and graphs", async ({ page, server }) => {
  test.setTimeout(900_000);
  await server.submit(
    "small",
    "create table b.raw (id int); create table b.small as select id from b.raw;",
  );
  await server.submit(
    "wide",
    `create table b.wide as select ${range(3000)
      .map((n) => `id as c${n}`)
      .join()} from b.raw;`,
  );
  await server.submit("hub", "create table b.hub (id int);");
  for (const batch of range(35)) {
    const feeders = range(100).map((n) => `b.feeder_${batch}_${n}`);
    await server.submit(
      `feed ${batch}`,
      `${feeders.map((name) => `create table ${name} (id int);`).join("\n")} insert into b.hub ${union(feeders)};`,
    );
  }
  await server.submit("mesh", mesh());

  const cases = {
    "small table, columns": ["/assets/b.small", "tbody a"],
    "3,000 columns": ["/assets/b.wide", "tbody a"],
    "small table, graph": ["/assets/b.small/lineage", "[data-drawn] [data-box]"],
    "3,000 columns, open in the graph": ["/assets/b.wide/lineage?open=b.wide", "[data-column]"],
    "3,500 upstream tables, graph": ["/assets/b.hub/lineage", "[data-drawn] [data-box]"],
    "graph of 301 tables": [
      "/assets/mesh.top/lineage?depth=all&show=group:upstream:mesh.top",
      "[data-drawn] .react-flow__node:nth-child(301)",
    ],
  };
  const runs = new Map(
    Object.keys(cases).map((name) => [name, [] as { ms: number; task: number }[]]),
  );
  for (let run = 0; run < RUNS; run++) {
    for (const [name, [path, ready]] of Object.entries(cases))
      runs.get(name)?.push(await open(page, path, ready));
  }
  const median = (values: number[]): number =>
    Math.round(values.sort((a, b) => a - b)[values.length >> 1]);
  console.table(
    [...runs].map(([name, all]) => ({
      name,
      "median ms": median(all.map(({ ms }) => ms)),
      "median longest task ms": median(all.map(({ task }) => task)),
    })),
  );
});
