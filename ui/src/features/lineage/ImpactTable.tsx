import { Group } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { FilterInput } from "@/components/FilterInput";
import { assetTarget, JobLink, KindIcon, LayerTag, Tag } from "@/components/labels";
import { matches } from "@/components/matches";
import { DataTable } from "@/components/Page";
import { Empty } from "@/components/states";
import { useShown } from "@/components/useShown";
import { TagChip } from "@/features/tags/TagChip";

import type { Graph } from "./graph";
import { impactOf, type Impact } from "./impact";
import classes from "./lineage.module.css";
import { LINK_COLORS } from "./Links";

export function ImpactTable({ graph, centre }: { graph: Graph; centre: string }) {
  const { t } = useTranslation(["lineage", "common"]);
  const [typed, setTyped] = useState("");
  const all = useMemo(() => impactOf(graph, centre), [graph, centre]);
  const [rows, more] = useShown(
    all.filter(({ node: { asset } }) => matches(typed, asset.name, asset.comment)),
    60,
  );

  const name = ({ node: { asset, change, tags }, edges }: Impact) => (
    <Group gap="2px 8px">
      <Group gap={8} wrap="nowrap">
        <KindIcon asset={asset} size={15} />
        <Link {...assetTarget(asset)} className="link">
          {asset.name}
        </Link>
      </Group>
      {[...new Set(edges.map(({ kind }) => kind))].map(
        (kind) => kind !== "table" && <Tag key={kind}>{t(`kind.${kind}`)}</Tag>,
      )}
      {tags
        ?.filter((tag) => tag.sensitive)
        .map((tag) => (
          <TagChip key={tag.name} tag={tag} />
        ))}
      {change && <Tag color={`var(${LINK_COLORS[change]})`}>{t(`change.${change}`)}</Tag>}
    </Group>
  );
  const jobs = ({ jobs }: Impact) => (
    <>
      {jobs.slice(0, 3).map((job) => (
        <div key={`${job.project}/${job.name}`}>
          <JobLink job={job} />
        </div>
      ))}
      {jobs.length > 3 && `+${jobs.length - 3}`}
    </>
  );
  return (
    <div className={classes.scroller}>
      <FilterInput
        mx={16}
        my="xs"
        label={t("filter")}
        value={typed}
        onChange={(typed = "") => setTyped(typed)}
      />
      <DataTable
        rows={rows}
        fields={[
          { title: t("direction"), cell: ({ side }) => t(side), width: 120 },
          { title: t("distance"), cell: ({ distance }) => distance, width: 70 },
          { title: t("common:field.name"), cell: name, width: "42%" },
          {
            title: t("common:field.layer"),
            cell: ({ node }) => <LayerTag layer={node.asset.layer} />,
          },
          { title: t("common:field.comment"), cell: ({ node }) => node.asset.comment },
          { title: t("common:nav.jobs"), cell: jobs },
        ]}
      />
      {!rows.length && <Empty title={t(all.length ? "noMatch" : "isolated")} />}
      {more}
    </div>
  );
}
