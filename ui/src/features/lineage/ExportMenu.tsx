import { ActionIcon, Menu, Tooltip } from "@mantine/core";
import { Download } from "lucide-react";
import { use } from "react";
import { createPortal } from "react-dom";
import { useTranslation } from "react-i18next";

import { download, toCsv } from "@/components/download";

import type { Graph } from "./graph";
import { impactOf } from "./impact";
import { BadgesContext } from "./overlays";
import { toPng, toSvg } from "./picture";
import type { Drawing } from "./useDrawing";

function edgesCsv({ edges }: Graph): Blob {
  const rows = [...edges.values()].flatMap(({ from, to, hops, change }) =>
    hops.map((hop) => [
      from,
      to,
      hop.kind,
      hop.certainty,
      hop.fields.join(" "),
      hop.expression,
      hop.job.project,
      hop.job.name,
      hop.place.file,
      hop.place.line,
      change,
    ]),
  );
  return toCsv(
    [
      "from",
      "to",
      "kind",
      "certainty",
      "fields",
      "expression",
      "project",
      "job",
      "file",
      "line",
      "change",
    ],
    rows,
  );
}

function impactCsv(graph: Graph, centre: string): Blob {
  const rows = impactOf(graph, centre).map(
    ({ node: { asset, more, change }, side, distance, jobs }) => [
      side,
      distance,
      asset.name,
      asset.kind,
      asset.layer,
      asset.comment,
      jobs.map((job) => job.name).join("\n"),
      more.has(side),
      change,
    ],
  );
  return toCsv(
    ["direction", "hops", "name", "kind", "layer", "description", "jobs", "has_more", "change"],
    rows,
  );
}

export function ExportMenu({
  slot,
  graph,
  drawing,
}: {
  slot: HTMLElement | null;
  graph: Graph;
  drawing?: Drawing;
}) {
  const { t } = useTranslation("lineage");
  const badges = use(BadgesContext);
  if (!slot || !drawing) return null;
  const svg = (): string =>
    toSvg(drawing, badges, (group) => t(`more.${group.side}`, { count: group.members.length }));
  const exports = [
    { label: t("exports.png"), ending: "png", make: () => toPng(svg(), drawing.bounds) },
    {
      label: t("exports.svg"),
      ending: "svg",
      make: () => new Blob([svg()], { type: "image/svg+xml" }),
    },
    {
      label: t("exports.impact"),
      ending: "impact.csv",
      make: () => impactCsv(graph, drawing.centre),
    },
    { label: t("exports.edges"), ending: "edges.csv", make: () => edgesCsv(graph) },
  ];
  return createPortal(
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <Tooltip label={t("export")}>
          <ActionIcon variant="default" size={30} display="flex" aria-label={t("export")}>
            <Download size={15} />
          </ActionIcon>
        </Tooltip>
      </Menu.Target>
      <Menu.Dropdown>
        {exports.map(({ label, ending, make }) => (
          <Menu.Item
            key={ending}
            onClick={async () => download(`${drawing.centre}.${ending}`, await make())}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>,
    slot,
  );
}
