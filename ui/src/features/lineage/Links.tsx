import { ViewportPortal } from "@xyflow/react";
import { memo } from "react";
import { useTranslation } from "react-i18next";

import { layerColor } from "@/api/assets";
import { useLayerName } from "@/components/labels";

import classes from "./canvas.module.css";
import type { Link } from "./scene";
import type { Drawing } from "./useDrawing";
import { useActions } from "./useView";

/** Names of the theme's colours. */
export const LINK_COLORS = {
  plain: "--edge",
  value: "--accent",
  condition: "--accent",
  row: "--layer-dim",
  key: "--layer-dwd",
  uncertain: "--warn",
  added: "--good",
  removed: "--bad",
  changed: "--warn",
};
export const LINK_DASHES = { value: undefined, condition: "7 4", row: "2 4", key: undefined };

export function toneOf(link: Link, drawing: Drawing): keyof typeof LINK_COLORS {
  if (link.change) return link.change;
  if (link.isUncertain) return "uncertain";
  return drawing.isTrace ? link.style : "plain";
}

interface Props {
  drawing: Drawing;
  chosen?: string;
  /** The box under the pointer or the focus, whose links stand out. */
  near?: string;
}

/** All bands and links are one SVG under the boxes, which draws far faster than one each. */
export function Links({ drawing, chosen, near }: Props) {
  const { t } = useTranslation("lineage");
  const layerName = useLayerName();
  return (
    <ViewportPortal>
      <svg className={classes.links} aria-hidden>
        {Object.entries(LINK_COLORS).map(([tone, color]) => (
          <marker
            key={tone}
            id={`arrow-${tone}`}
            viewBox="0 0 8 8"
            refX={8}
            refY={4}
            markerWidth={8}
            markerHeight={8}
            markerUnits="userSpaceOnUse"
          >
            <path d="M0 0L8 4L0 8z" style={{ fill: `var(${color})` }} />
          </marker>
        ))}
        {drawing.bands.map(({ layer, sources, isFiles, ...rect }) => (
          <g
            key={rect.x}
            className={classes.band}
            data-outside={!layer || undefined}
            style={{ color: layerColor(layer) }}
          >
            <rect {...rect} rx={14} />
            <text x={rect.x + 28} y={rect.y + 25}>
              {isFiles ? t("files") : (layer?.toUpperCase() ?? sources)}
              {layer && <tspan dx={8}>{layerName(layer)}</tspan>}
            </text>
          </g>
        ))}
        {drawing.links.map((link) => {
          const isChosen = link.id === chosen;
          const isNear = link.fromBox === near || link.toBox === near;
          const tone = toneOf(link, drawing);
          return (
            <Line
              key={link.id}
              link={link}
              path={drawing.paths.get(link.id)}
              tone={tone === "plain" && (isChosen || isNear) ? "value" : tone}
              isChosen={isChosen}
            />
          );
        })}
      </svg>
    </ViewportPortal>
  );
}

interface LineProps {
  link: Link;
  path?: string;
  tone: keyof typeof LINK_COLORS;
  isChosen: boolean;
}

const Line = memo(function Line({ link, path, tone, isChosen }: LineProps) {
  const { change } = useActions();
  return (
    <g
      className={classes.link}
      data-link={link.id}
      data-style={link.style}
      data-tone={tone}
      data-chosen={isChosen || undefined}
      style={{ color: `var(${LINK_COLORS[tone]})` }}
      onClick={() => change({ link: link.id, group: undefined })}
    >
      <path d={path} />
      <path
        d={path}
        strokeDasharray={LINK_DASHES[link.style]}
        markerEnd={tone === "key" ? undefined : `url(#arrow-${tone})`}
      />
    </g>
  );
});
