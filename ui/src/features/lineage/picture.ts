// The drawing as plain SVG shapes and text, which any editor can open.
import { layerColor } from "@/api/assets";

import type { Group } from "./folding";
import { HEAD, known, leftOf, ROW, WIDTH } from "./layout/shape";
import { LINK_COLORS, LINK_DASHES, toneOf } from "./Links";
import type { Badge, Badges } from "./overlays";
import { labelOf, type Box } from "./scene";
import type { Drawing, Rect } from "./useDrawing";

const MARGIN = 20;
/** Browsers refuse larger canvases. */
const MAX_SIDE = 16_000;
const MAX_PIXELS = 100e6;

function element(
  name: string,
  attributes: Record<string, string | number | undefined>,
  ...children: (Element | string)[]
): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes))
    if (value !== undefined) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** The theme's value for `--name` or `var(--name)`. */
const themed = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(name.replace(/^var\((.*)\)$/, "$1"));

/** A line of a box, squeezed if it would run past the edge. */
function line(text: string, y: number, size: number, color: string, weight = 400): Element {
  const ruler = document.createElement("canvas").getContext("2d");
  if (ruler) ruler.font = `${weight} ${size}px sans-serif`;
  const short = text.length > 60 ? `${text.slice(0, 59)}…` : text;
  const isLong = (ruler?.measureText(short).width ?? 0) > WIDTH - 24;
  const squeeze = isLong ? { textLength: WIDTH - 24, lengthAdjust: "spacingAndGlyphs" } : {};
  return element(
    "text",
    { x: 14, y, "font-size": size, "font-weight": weight, fill: themed(color), ...squeeze },
    short,
  );
}

function contents(box: Box, height: number, groupLabel: (group: Group) => string): Element[] {
  if (box.type === "job") return [line(box.job.name, 20, 12, "--muted")];
  if (box.type === "group") return [line(groupLabel(box), 32, 13, "--accent", 600)];
  const { asset } = box;
  const [title, home] = labelOf(asset);
  const names =
    box.columns?.map(({ name }) => name) ?? box.nodes.flatMap((node) => node.asset.column ?? []);
  const room = Math.floor((height - HEAD) / ROW);
  const rows =
    names.length > room ? [...names.slice(0, room - 1), `… +${names.length - room + 1}`] : names;
  return [
    element("rect", {
      y: 6,
      width: 4,
      height: height - 12,
      rx: 2,
      fill: themed(layerColor(asset.layer)),
    }),
    line(title, 22, 13, "--mantine-color-text", 600),
    line([home, !asset.column && asset.comment].filter(Boolean).join(" · "), 42, 12, "--muted"),
    ...rows.map((name, row) => line(name, HEAD + row * ROW + 19, 12, "--mantine-color-text")),
  ];
}

/** What the overlays say of a box, under it, in the colour of the first. */
function caption(badges: Badge[], height: number): Element[] {
  const text = badges.map(({ label }) => label).join(", ");
  return badges[0] ? [line(text, height + 12, 10, badges[0].color, 600)] : [];
}

export function toSvg(
  drawing: Drawing,
  badges: Badges,
  groupLabel: (group: Group) => string,
): string {
  const { bounds } = drawing;
  const page = {
    x: bounds.x - MARGIN,
    y: bounds.y - MARGIN,
    width: bounds.width + 2 * MARGIN,
    height: bounds.height + 2 * MARGIN,
  };
  const markers = Object.entries(LINK_COLORS).map(([tone, color]) =>
    element(
      "marker",
      {
        id: tone,
        refX: 8,
        refY: 4,
        markerWidth: 8,
        markerHeight: 8,
        markerUnits: "userSpaceOnUse",
      },
      element("path", { d: "M0 0L8 4L0 8z", fill: themed(color) }),
    ),
  );
  const bands = drawing.bands.map(({ layer, sources, x, y, width, height }) =>
    element(
      "g",
      { fill: themed(layerColor(layer)) },
      element("rect", { x, y, width, height, rx: 14, opacity: 0.06 }),
      element(
        "text",
        { x: x + 28, y: y + 25, "font-size": 13, "font-weight": 700 },
        layer?.toUpperCase() ?? sources ?? "",
      ),
    ),
  );
  const links = drawing.links.map((link) => {
    const tone = toneOf(link, drawing);
    return element("path", {
      d: drawing.paths.get(link.id),
      fill: "none",
      stroke: themed(LINK_COLORS[tone]),
      "stroke-width": 1.5,
      "stroke-dasharray": LINK_DASHES[link.style],
      "marker-end": `url(#${tone})`,
    });
  });
  const boxes = drawing.boxes.map((box) => {
    const { rank, y, height } = known(drawing.spots, box.id);
    const change = box.type === "dataset" && box.change;
    const border = change
      ? LINK_COLORS[change]
      : box.id === drawing.centreBox
        ? "--accent"
        : "--mantine-color-default-border";
    const outline = element("rect", {
      width: WIDTH,
      height,
      rx: 8,
      fill: themed("--surface"),
      stroke: themed(border),
      "stroke-width": 1.5,
    });
    return element(
      "g",
      { transform: `translate(${leftOf(rank)} ${y})` },
      outline,
      ...contents(box, height, groupLabel),
      ...caption(badges.get(box.id) ?? [], height),
    );
  });
  const attributes = {
    viewBox: Object.values(page).join(" "),
    width: page.width,
    height: page.height,
    "font-family": "sans-serif",
  };
  const background = element("rect", { ...page, fill: themed("--page") });
  return new XMLSerializer().serializeToString(
    element(
      "svg",
      attributes,
      element("defs", {}, ...markers),
      background,
      ...bands,
      ...links,
      ...boxes,
    ),
  );
}

export async function toPng(svg: string, { width, height }: Rect): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(
    2,
    MAX_SIDE / Math.max(width, height),
    Math.sqrt(MAX_PIXELS / (width * height)),
  );
  const canvas = new OffscreenCanvas(
    Math.round(image.width * scale),
    Math.round(image.height * scale),
  );
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
