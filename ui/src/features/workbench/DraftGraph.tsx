import { Checkbox, Pill, Text } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Expression } from "@/components/Sql";
import { Empty } from "@/components/states";
import { StatusTag } from "@/features/jobs/StatusTag";
import { around, isRowEdge, mergeWalks, type Graph } from "@/features/lineage/graph";
import classes from "@/features/lineage/lineage.module.css";
import { BadgesContext, useBadges } from "@/features/lineage/overlays";
import { wholeScene } from "@/features/lineage/scene";
import { SceneCanvas } from "@/features/lineage/SceneCanvas";
import { ActionsContext, ViewContext, type Actions } from "@/features/lineage/useView";

const from = "/workbench";

/** Columns' edges, and tables' edges only where no column's edge tells the same. */
function graphOf({ nodes, edges }: Schemas["DraftAnalysis"], hasRows?: boolean): Graph {
  const datasets = new Map(nodes.map(({ name, dataset }) => [name, dataset]));
  const pairOf = ({ from, to }: Schemas["LineageEdge"]): string =>
    `${datasets.get(from)} > ${datasets.get(to)}`;
  const fine = edges.filter(({ kind }) => kind !== "table" && (hasRows || !isRowEdge(kind)));
  const joined = new Set(fine.map(pairOf));
  const shown = [
    ...fine,
    ...edges.filter((edge) => edge.kind === "table" && !joined.has(pairOf(edge))),
  ];
  const used = new Set(shown.flatMap(({ from, to }) => [from, to]));
  const lineage = {
    nodes: nodes.filter(({ name, column, depth }) => used.has(name) || !column || depth === 0),
    edges: shown,
    incomplete_jobs: [],
    revision: 0,
    complete: true,
    truncated: false,
  };
  return mergeWalks("", [
    { start: "", side: "upstream", lineage },
    { start: "", side: "downstream", lineage },
  ]);
}

interface Props {
  analysis: Schemas["DraftAnalysis"];
  onReveal: (place: Schemas["Place"]) => void;
}

export function DraftGraph({ analysis, onReveal }: Props) {
  const { t } = useTranslation(["workbench", "lineage", "jobs"]);
  const { rows, focus: asked } = useSearch({ from });
  const navigate = useNavigate({ from });
  const graph = useMemo(() => graphOf(analysis, rows), [analysis, rows]);
  const focus = asked && graph.nodes.has(asked) ? asked : undefined;
  const scene = useMemo(() => {
    const last = [...graph.nodes.values()].findLast(({ distance }) => distance.upstream === 0);
    const centre = last?.asset.dataset ?? [...graph.nodes.keys()][0] ?? "";
    return focus ? wholeScene(around(graph, focus), focus) : wholeScene(graph, centre);
  }, [graph, focus]);
  const { badges } = useBadges(scene, { overlay: ["tags"] });
  const [link, setLink] = useState<string>();
  const hops = graph.edges.get(link ?? "")?.hops ?? [];
  const setFocus = (focus?: string): void =>
    void navigate({ search: (old) => ({ ...old, focus }) });
  const actions: Actions = {
    change(patch) {
      const { link } = typeof patch === "function" ? patch({}) : patch;
      const place = graph.edges.get(link ?? "")?.hops[0]?.place;
      setLink(link);
      if (place) onReveal(place);
    },
    centreOn: (name, column) =>
      setFocus(column && `${name}.${column}` !== focus ? `${name}.${column}` : undefined),
  };

  if (!graph.nodes.size) return <Empty title={t("noLineage")} hint={t("noLineageHint")} />;
  return (
    <ActionsContext value={actions}>
      <ViewContext value={{ link }}>
        <div className={classes.paneHead}>
          <StatusTag status={analysis.status} />
          {focus ? (
            <Pill
              withRemoveButton
              onRemove={() => setFocus()}
              removeButtonProps={{
                "aria-label": t("lineage:clearColumn"),
                "aria-hidden": false,
                tabIndex: 0,
              }}
            >
              {focus}
            </Pill>
          ) : (
            <Text size="xs" c="dimmed" truncate>
              {t("graphHint")}
            </Text>
          )}
          <Checkbox
            size="xs"
            ml="auto"
            flex="none"
            label={t("lineage:options.rows")}
            checked={!!rows}
            onChange={() =>
              void navigate({ search: (old) => ({ ...old, rows: !rows || undefined }) })
            }
          />
        </div>
        <div className={classes.stage}>
          <BadgesContext value={badges}>
            <SceneCanvas scene={scene} />
          </BadgesContext>
        </div>
        {hops
          .slice(0, 3)
          .map(
            ({ expression }, index) => expression && <Expression key={index} text={expression} />,
          )}
      </ViewContext>
    </ActionsContext>
  );
}
