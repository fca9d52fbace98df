import { Checkbox, Group, Loader, NativeSelect, SegmentedControl } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { ColumnSelect } from "@/features/asset/ColumnSelect";

import { AsOf } from "./AsOf";
import { DrawEdge } from "./DrawEdge";
import classes from "./lineage.module.css";
import { useActions, useView } from "./useView";
import { depthOf, readView } from "./view";

const DEPTHS = ["1", "2", "3", "5", "all"] as const;

interface Props {
  asset: Schemas["Asset"];
  isLoading: boolean;
  /** Is given the element at the bar's end. */
  slot: (element: HTMLElement | null) => void;
}

export function Toolbar({ asset, isLoading, slot }: Props) {
  const { t } = useTranslation(["lineage", "common"]);
  const view = useView();
  const { change, centreOn } = useActions();
  const toggle = (key: "rows" | "jobs" | "foldTmp" | "diff") => (
    <Checkbox
      size="xs"
      label={t(`options.${key}`)}
      checked={!!view[key]}
      onChange={(event) => change({ [key]: event.currentTarget.checked || undefined })}
    />
  );
  return (
    <Group className={classes.toolbar} gap="8px 12px">
      <ColumnSelect
        asset={asset}
        label={t("traceColumn")}
        value={view.column}
        onChange={(column) => centreOn(asset.name, column)}
      />
      <SegmentedControl
        size="xs"
        aria-label={t("direction")}
        value={view.direction ?? "both"}
        data={(["upstream", "both", "downstream"] as const).map((value) => ({
          value,
          label: t(value),
        }))}
        onChange={(direction) => change({ direction: readView({ direction }).direction })}
      />
      <NativeSelect
        size="xs"
        aria-label={t("depth")}
        value={depthOf(view)}
        data={DEPTHS.map((value) => ({
          value,
          label: value === "all" ? t("allHops") : t("hops", { count: Number(value) }),
        }))}
        onChange={(event) =>
          change({ depth: readView({ depth: event.currentTarget.value }).depth, expand: undefined })
        }
      />
      {toggle(view.column ? "rows" : "jobs")}
      {toggle("foldTmp")}
      <AsOf writers={asset.written_by} />
      {view.asOf && toggle("diff")}
      <Group gap="xs" ml="auto">
        {isLoading && <Loader size={14} role="status" aria-label={t("common:loading")} />}
        <SegmentedControl
          size="xs"
          aria-label={t("showAs")}
          value={view.table ? "table" : "graph"}
          data={[
            { value: "graph", label: t("graph") },
            { value: "table", label: t("table") },
          ]}
          onChange={(value) => change({ table: value === "table" || undefined })}
        />
        {!view.asOf && (
          <DrawEdge centre={view.column ? `${asset.name}.${view.column}` : asset.name} />
        )}
        <div ref={slot} className={classes.slot} />
      </Group>
    </Group>
  );
}
