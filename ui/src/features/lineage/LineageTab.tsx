import { useNavigate, useSearch } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { Panes } from "@/components/Panes";
import { Empty, Loaded } from "@/components/states";
import { useAsset } from "@/features/asset/useAsset";

import { Canvas } from "./Canvas";
import { ExportMenu } from "./ExportMenu";
import type { Graph } from "./graph";
import { GroupPanel } from "./GroupPanel";
import { HopsPanel } from "./HopsPanel";
import { ImpactTable } from "./ImpactTable";
import classes from "./lineage.module.css";
import { OverlayChips } from "./OverlayChips";
import { BadgesContext, useBadges } from "./overlays";
import { buildScene } from "./scene";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";
import { useDrawing } from "./useDrawing";
import { useGraph, useOpenColumns } from "./useGraph";
import { ActionsContext, useView, ViewContext, type Actions } from "./useView";
import { carriedOver } from "./view";

const from = "/assets/$name/lineage";

function useNewActions(): Actions {
  const navigate = useNavigate({ from });
  return useMemo(
    () => ({
      change: (patch) =>
        void navigate({
          search: (view) => ({ ...view, ...(typeof patch === "function" ? patch(view) : patch) }),
        }),
      centreOn: (name, column) =>
        void navigate({ params: { name }, search: (view) => ({ ...carriedOver(view), column }) }),
    }),
    [navigate],
  );
}

export function LineageTab() {
  const { t } = useTranslation("lineage");
  const asset = useAsset();
  const view = useSearch({ from });
  const query = useGraph(asset.name, view);
  // The export menu needs the drawing, but stands in the tool bar, which is there before it.
  const [menuSlot, setMenuSlot] = useState<HTMLElement | null>(null);
  return (
    <ActionsContext value={useNewActions()}>
      <ViewContext value={view}>
        <div className={classes.tab} aria-busy={query.isFetching}>
          <Toolbar asset={asset} isLoading={query.isFetching} slot={setMenuSlot} />
          <Loaded query={query}>
            {(answer) =>
              answer.graph.nodes.size ? (
                <Explorer {...answer} menuSlot={menuSlot} />
              ) : (
                <Empty title={t("notYet")} hint={t("notYetHint")} />
              )
            }
          </Loaded>
        </div>
      </ViewContext>
    </ActionsContext>
  );
}

interface Props {
  graph: Graph;
  centre: string;
  question: string;
  menuSlot: HTMLElement | null;
}

function Explorer({ graph, centre, question, menuSlot }: Props) {
  const view = useView();
  const { show, jobs, foldTmp } = view;
  const columns = useOpenColumns(view);
  const scene = useMemo(
    () => buildScene(graph, centre, { show, jobs, foldTmp }, columns.data),
    [graph, centre, show, jobs, foldTmp, columns.data],
  );
  const { badges, error } = useBadges(scene, view);
  const [tidied, setTidied] = useState(0);
  const drawing = useDrawing(scene, [question, jobs, foldTmp, tidied].join());
  const group = scene.boxes.find((box) => box.id === view.group);
  const link = scene.links.find(({ id }) => id === view.link);
  const { isTrace } = scene;

  function lowerPanel() {
    if (group?.type === "group") return <GroupPanel key={group.id} group={group} graph={graph} />;
    const edges = isTrace ? [...graph.edges.values()] : link?.edges;
    return (
      !!edges?.length && (
        <HopsPanel
          key={isTrace ? centre : link?.id}
          graph={graph}
          edges={edges}
          chosen={link?.edges[0]?.id ?? view.link}
          isTrace={isTrace}
        />
      )
    );
  }

  return (
    <BadgesContext value={badges}>
      <ExportMenu slot={menuSlot} graph={graph} drawing={drawing} />
      {view.table ? (
        <ImpactTable graph={graph} centre={centre} />
      ) : (
        <Panes
          orientation="vertical"
          share={62}
          second={lowerPanel()}
          first={
            <>
              <Loaded query={{ ...columns, data: drawing }}>
                {(drawing) => <Canvas drawing={drawing} onTidy={() => setTidied(tidied + 1)} />}
              </Loaded>
              <OverlayChips error={error} />
            </>
          }
        />
      )}
      <StatusBar graph={graph} scene={scene} />
    </BadgesContext>
  );
}
