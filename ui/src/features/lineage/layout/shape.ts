/** Sizes in pixels. The boxes' style sheet agrees with them. */
export const WIDTH = 248;
export const HEAD = 54;
export const ROW = 26;
export const GUTTER = 68;
export const GAP = 30;

export interface ShapeBox {
  id: string;
  height: number;
  /** Its layer's place in the warehouse, if it has one. */
  stage?: number;
}

export interface ShapeLink {
  id: string;
  from: string;
  to: string;
  /** How far below its boxes' tops it leaves and arrives. */
  fromY: number;
  toY: number;
}

export interface Shape {
  boxes: ShapeBox[];
  links: ShapeLink[];
}

export interface Spot extends ShapeBox {
  rank: number;
  y: number;
}

export interface Layout {
  spots: Map<string, Spot>;
  /** SVG paths, by link. */
  paths: Map<string, string>;
  /** The heights at which long links cross the ranks between their ends. */
  lanes: Map<string, number>;
  /** Whether it kept the places of the layout before it. */
  isExtension: boolean;
}

export type Places = Pick<Layout, "spots" | "lanes">;

export const leftOf = (rank: number): number => rank * (WIDTH + GUTTER);

/** Links that leave one port share their lanes, so they are drawn as one line that forks. */
export const laneId = (link: ShapeLink, rank: number): string =>
  `${rank} ${link.fromY} ${link.from}`;

export function known<Value>(map: Map<string, Value>, key: string): Value {
  const value = map.get(key);
  if (value === undefined) throw new Error(`the layout has no ${key}`);
  return value;
}

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
