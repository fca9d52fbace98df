import { wrap, type Remote } from "comlink";
import { useEffect, useRef, useState } from "react";

import { LAYERS } from "@/api/assets";

import type { layOut } from "./layout/layOut";
import { groupBy, leftOf, WIDTH, type Layout } from "./layout/shape";
import { shapeOf, type Scene } from "./scene";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Drawing extends Scene, Layout {
  /** While it is the same, boxes stay where they are. */
  picture: string;
  bounds: Rect;
  /** The runs of columns that hold one layer. */
  bands: (Rect & { layer: string })[];
}

const layOutInWorker: Remote<typeof layOut> = wrap(
  new Worker(new URL("./layout/worker.ts", import.meta.url), { type: "module" }),
);

/** The scene, laid out. The one before it stays until that is done. */
export function useDrawing(scene: Scene, picture: string): Drawing | undefined {
  const [result, setResult] = useState<Drawing | Error>();
  const latest = useRef<Drawing>(undefined);
  useEffect(() => {
    let isWanted = true;
    const old = latest.current?.picture === picture ? latest.current : undefined;
    layOutInWorker(shapeOf(scene), old && { spots: old.spots, lanes: old.lanes }).then((layout) => {
      if (!isWanted) return;
      latest.current = { ...scene, ...layout, picture, ...frame(layout) };
      setResult(latest.current);
    }, setResult);
    return () => {
      isWanted = false;
    };
  }, [scene, picture]);
  if (result instanceof Error) throw result;
  return result;
}

function frame({ spots, lanes }: Layout): Pick<Drawing, "bounds" | "bands"> {
  const heights = [
    ...[...spots.values()].flatMap(({ y, height }) => [y, y + height]),
    ...lanes.values(),
  ];
  const y = Math.min(...heights) - 56;
  const height = Math.max(...heights) + 26 - y;
  const columns = [...groupBy(spots.values(), (spot) => spot.rank)].sort(([a], [b]) => a - b);
  const span = (first: number, last: number): Rect => ({
    x: leftOf(first) - 28,
    y,
    width: leftOf(last - first) + WIDTH + 56,
    height,
  });

  const runs: { layer: string; first: number; last: number }[] = [];
  for (const [rank, column] of columns) {
    const stages = [...new Set(column.flatMap(({ stage }) => stage ?? []))].sort();
    const layer = stages.flatMap((stage) => LAYERS[stage] ?? []).join(" · ");
    const run = runs.at(-1);
    if (run?.layer === layer) run.last = rank;
    else runs.push({ layer, first: rank, last: rank });
  }
  return {
    bounds: span(runs[0]?.first ?? 0, runs.at(-1)?.last ?? 0),
    bands: runs
      .filter(({ layer }) => layer)
      .map(({ layer, first, last }) => ({ layer, ...span(first, last) })),
  };
}
