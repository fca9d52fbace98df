import { wrap, type Remote } from "comlink";
import { useEffect, useRef, useState } from "react";

import { isFile, LAYERS, type AssetSummary } from "@/api/assets";
import { groupBy } from "@/components/groupBy";

import type { layOut } from "./layout/layOut";
import { known, leftOf, WIDTH, type Layout } from "./layout/shape";
import { shapeOf, type Scene } from "./scene";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What a run of columns holds: a layer of the warehouse, other sources, or only files. */
export interface Zone {
  layer?: string;
  sources?: string;
  isFiles?: boolean;
}

export interface Drawing extends Scene, Layout {
  /** While it is the same, boxes stay where they are. */
  picture: string;
  bounds: Rect;
  bands: (Rect & Zone)[];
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
      latest.current = { ...scene, ...layout, picture, ...frame(scene, layout) };
      setResult(latest.current);
    }, setResult);
    return () => {
      isWanted = false;
    };
  }, [scene, picture]);
  if (result instanceof Error) throw result;
  return result;
}

function frame(
  { boxes, isUnlayered }: Scene,
  { spots, lanes }: Layout,
): Pick<Drawing, "bounds" | "bands"> {
  const heights = [
    ...[...spots.values()].flatMap(({ y, height }) => [y, y + height]),
    ...lanes.values(),
  ];
  const y = Math.min(...heights) - 56;
  const height = Math.max(...heights) + 26 - y;
  const columns = [...groupBy(boxes, ({ id }) => known(spots, id).rank)].sort(([a], [b]) => a - b);
  const span = (first: number, last: number): Rect => ({
    x: leftOf(first) - 28,
    y,
    width: leftOf(last - first) + WIDTH + 56,
    height,
  });

  const runs: { zone: Zone; first: number; last: number }[] = [];
  for (const [rank, column] of columns) {
    const zone = zoneOf(column.flatMap((box) => (box.type === "dataset" ? box.asset : [])));
    const run = runs.at(-1);
    if (run && JSON.stringify(run.zone) === JSON.stringify(zone)) run.last = rank;
    else runs.push({ zone, first: rank, last: rank });
  }
  return {
    bounds: span(runs[0]?.first ?? 0, runs.at(-1)?.last ?? 0),
    bands: (isUnlayered ? [] : runs)
      .filter(({ zone }) => zone.layer || zone.sources || zone.isFiles)
      .map(({ zone, first, last }) => ({ ...zone, ...span(first, last) })),
  };
}

function zoneOf(assets: AssetSummary[]): Zone {
  const own = assets.filter(({ source }) => source === "default");
  const layers = LAYERS.filter((layer) => own.some((asset) => asset.layer === layer));
  if (layers.length) return { layer: layers.join(" · ") };
  if (assets.length && assets.every(isFile)) return { isFiles: true };
  if (!own.every(isFile)) return {};
  const others = assets.filter((asset) => !own.includes(asset)).map(({ source }) => source);
  return { sources: [...new Set(others)].sort().slice(0, 3).join(" · ") };
}
