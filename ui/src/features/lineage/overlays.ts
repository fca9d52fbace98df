// What is laid over the graph's boxes and rows: quality, sensitive tags and the last run.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CirclePlay, CircleStop, CircleX, LoaderCircle, type LucideIcon } from "lucide-react";
import { createContext, useMemo } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { HEALTH, useHealth } from "@/components/health";
import { RUN_COLORS } from "@/features/jobs/StatusTag";
import { lookOf, useTagLabel } from "@/features/tags/TagChip";

import type { DatasetBox, Scene } from "./scene";
import type { Overlay, View } from "./view";

export interface Badge {
  icon: LucideIcon;
  color: string;
  label: string;
}

/** By the full name of a dataset or a column. */
export type Badges = Map<string, Badge[]>;
export const BadgesContext = createContext<Badges>(new Map());

const RUN_ICONS = {
  running: LoaderCircle,
  succeeded: CirclePlay,
  killed: CircleStop,
  failed: CircleX,
};

/** Runs and checks are today's, and would mislead on a graph of the past. */
export const offeredOverlays = ({ asOf }: View): Overlay[] =>
  asOf ? ["tags"] : ["quality", "tags", "runs"];

export function useBadges(scene: Scene, view: View): { badges: Badges; error: Error | null } {
  const isOn = (overlay: Overlay): boolean =>
    !!view.overlay?.includes(overlay) && offeredOverlays(view).includes(overlay);
  const boxes = useMemo(
    () =>
      scene.boxes.filter((box) => box.type === "dataset").filter(({ nodes }) => !nodes[0]?.hidden),
    [scene],
  );
  const tags = useTagBadges(boxes, isOn("tags"));
  const quality = useQualityBadges(boxes, isOn("quality"));
  const runs = useRunBadges(boxes, isOn("runs"));
  const badges = useMemo(() => {
    const all: Badges = new Map();
    for (const [name, badge] of [...quality.badges, ...tags, ...runs.badges])
      all.set(name, [...(all.get(name) ?? []), badge]);
    return all;
  }, [quality.badges, tags, runs.badges]);
  return { badges, error: quality.error ?? runs.error };
}

function useQualityBadges(boxes: DatasetBox[], isOn: boolean) {
  const { t } = useTranslation();
  const { data, error } = useHealth(
    boxes.map(({ id }) => id),
    isOn,
  );
  const badges = useMemo(
    () =>
      ((isOn && data?.assets) || []).flatMap(({ name, status, columns }) =>
        [name, ...columns.map((column) => `${name}.${column}`)].map((name): [string, Badge] => [
          name,
          { ...HEALTH[status], label: t(`health.${status}`) },
        ]),
      ),
    [data, isOn, t],
  );
  return { badges, error: isOn ? error : null };
}

function useTagBadges(boxes: DatasetBox[], isOn: boolean): [string, Badge][] {
  const label = useTagLabel();
  return useMemo(() => {
    const sensitive = (name: string, tags: Schemas["TagBadge"][] = []) =>
      tags
        .filter((tag) => tag.sensitive)
        .sort((a, b) => Number(b.form === "raw") - Number(a.form === "raw"))
        .map((tag): [string, Badge] => [name, { ...lookOf(tag), label: label(tag) }]);
    return (isOn ? boxes : []).flatMap(({ id, nodes, columns = [] }) => [
      ...nodes.flatMap(({ asset, tags }) => sensitive(asset.name, tags)),
      ...columns.flatMap(({ name, tags }) => sensitive(`${id}.${name}`, tags)),
    ]);
  }, [boxes, isOn, label]);
}

function useRunBadges(boxes: DatasetBox[], isOn: boolean) {
  const { t } = useTranslation("jobs");
  const assets = boxes.map(({ id }) => id);
  const { data, error } = useQuery({
    queryKey: ["latest runs", assets],
    queryFn: () => body(api.POST("/api/v1/runs/latest", { body: { assets } })),
    placeholderData: keepPreviousData,
    enabled: isOn,
  });
  const badges = useMemo(
    () =>
      ((isOn && data?.runs) || []).map(({ asset, run: { state, date } }): [string, Badge] => [
        asset,
        {
          icon: RUN_ICONS[state],
          color: RUN_COLORS[state],
          label:
            state === "succeeded" && date
              ? t("ranFor", { date: date.slice(5) })
              : [t(`run.${state}`), date?.slice(5)].join(" ").trim(),
        },
      ]),
    [data, isOn, t],
  );
  return { badges, error: isOn ? error : null };
}
