import type { Schemas } from "./client";

export type AssetSummary = Schemas["AssetSummary"];

/** A warehouse's layers, from the raw data onwards. */
export const LAYERS = ["ods", "dim", "dwd", "dwm", "dws", "dwt", "ads"];

/** What stands before the dataset's own name: `shop` or `mysql:shop`. */
export function qualifier({ source, schema }: AssetSummary): string {
  return [source === "default" ? "" : source, schema].filter(Boolean).join(":");
}

/** The dataset's name without its source and schema. */
export function shortName(asset: AssetSummary): string {
  const before = qualifier(asset);
  return asset.dataset.slice(before ? before.length + 1 : 0);
}

export function layerColor(layer: string | null | undefined): string {
  return layer && LAYERS.includes(layer) ? `var(--layer-${layer})` : "var(--muted)";
}

/** A path, or a column of the files in one. */
export const isFile = (asset: AssetSummary): boolean =>
  !asset.schema && /^(\/|\w+:\/\/)/.test(shortName(asset));
