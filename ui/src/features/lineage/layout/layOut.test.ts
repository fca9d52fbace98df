import { expect, test } from "vitest";

import { layOut } from "./layOut";
import { known } from "./shape";

const link = (from, to) => ({ id: `${from}>${to}`, from, to, fromY: 27, toY: 27 });

/** A connected graph with cycles, self-reads and boxes of any height and layer. */
function randomShape(seed, size) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const boxes = Array.from({ length: size }, (_, n) => ({
    id: `t${n}`,
    height: 54 + below(4) * 26,
    stage: [undefined, 0, 2, 4, 6][below(5)],
  }));
  const links = boxes
    .slice(1)
    .flatMap(({ id }, n) => [link(id, `t${below(n + 1)}`), link(`t${below(n + 2)}`, id)]);
  return { boxes, links };
}

function overlaps({ spots }) {
  const all = [...spots.values()];
  return all.filter((a) =>
    all.some((b) => a !== b && a.rank === b.rank && a.y <= b.y && b.y < a.y + a.height),
  );
}

test("each layer has columns of its own, in the warehouse's order", () => {
  const boxes = [
    ["ads", 6],
    ["dws", 4],
    ["dwd", 2],
    ["dwd2", 2],
    ["ods", 0],
    ["ods2", 0],
  ].map(([id, stage]) => ({ id, stage, height: 54 }));
  const links = [
    link("ods", "dwd"),
    link("dwd", "dwd2"),
    link("dwd2", "dws"),
    link("dws", "ads"),
    link("ods2", "ads"),
  ];
  const { spots } = layOut({ boxes, links });
  expect(boxes.map(({ id }) => known(spots, id).rank)).toEqual([4, 3, 1, 2, 0, 0]);
});

test("links that need not cross do not", () => {
  const boxes = [..."abcxyz"].map((id) => ({ id, height: 54 }));
  const { spots } = layOut({
    boxes,
    links: [link("a", "z"), link("b", "x"), link("c", "y"), link("a", "y")],
  });
  const order = (ids) => [...ids].sort((p, q) => known(spots, p).y - known(spots, q).y).join("");
  const side = (ids, partners) => order(ids).replace(/./g, (id) => partners[id]);
  expect(side("abc", { a: "z", b: "x", c: "y" })).toBe(order("xyz"));
});

test("boxes never overlap, and stay in place as the graph grows", () => {
  for (let seed = 1; seed <= 40; seed++) {
    const whole = randomShape(seed, 30);
    const kept = new Set(whole.boxes.slice(0, 18).map(({ id }) => id));
    const before = layOut({
      boxes: whole.boxes.slice(0, 18),
      links: whole.links.filter(({ from, to }) => kept.has(from) && kept.has(to)),
    });
    const after = layOut(whole, before);
    expect([...overlaps(before), ...overlaps(after)]).toEqual([]);
    for (const id of kept) expect(known(after.spots, id)).toEqual(known(before.spots, id));
    expect([...after.paths.values()].join()).not.toContain("NaN");
  }
});
