import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { FilterInput } from "@/components/FilterInput";
import { groupBy } from "@/components/groupBy";
import { assetTarget, JobLinks, KindIcon, LayerTag, Owners, Tag } from "@/components/labels";
import { matches } from "@/components/matches";
import { DataTable } from "@/components/Page";
import { Empty } from "@/components/states";
import { useShown } from "@/components/useShown";
import { TagChip } from "@/features/tags/TagChip";

import type { Graph } from "./graph";
import { impactOf, type Impact } from "./impact";
import classes from "./lineage.module.css";
import { LINK_COLORS } from "./Links";
import { useView } from "./useView";

export function ImpactTable({ graph, centre }: { graph: Graph; centre: string }) {
  const { t } = useTranslation(["lineage", "common"]);
  const [typed, setTyped] = useState("");
  const all = useMemo(() => impactOf(graph, centre), [graph, centre]);
  const [rows, more] = useShown(
    all.filter(({ node: { asset } }) => matches(typed, asset.name, asset.comment)),
    60,
  );

  const { asOf, direction, field } = useView();
  // The server tells of today's whole column only.
  const isAsked = !asOf && !field && direction !== "upstream";
  const query = useQuery({
    queryKey: ["impact", centre],
    queryFn: () =>
      body(api.GET("/api/v1/impact", { params: { query: { asset: centre, limit: 1000 } } })),
    enabled: isAsked,
  });
  const impact = isAsked && query.data?.total ? query.data : undefined;
  const owners = new Map(impact?.dependents.map(({ name, owners }) => [name, owners]));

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
  return (
    <div className={classes.scroller}>
      <Group px={16} py="xs" gap="8px 24px">
        <FilterInput label={t("filter")} value={typed} onChange={(typed = "") => setTyped(typed)} />
        {impact && <Reach impact={impact} />}
      </Group>
      <DataTable
        rows={rows}
        fields={[
          { title: t("direction"), cell: ({ side }) => t(side), width: 100 },
          { title: t("distance"), cell: ({ distance }) => distance, width: 70 },
          {
            title: t("common:field.name"),
            cell: (row) => (row.node.hidden ? t("hidden") : name(row)),
            width: "34%",
          },
          {
            title: t("common:field.layer"),
            cell: ({ node }) => <LayerTag layer={node.asset.layer} />,
          },
          { title: t("common:field.comment"), cell: ({ node }) => node.asset.comment },
          ...(impact
            ? [
                {
                  title: t("common:field.owner"),
                  cell: ({ node }: Impact) => <Owners owners={owners.get(node.asset.name) ?? []} />,
                },
              ]
            : []),
          {
            title: t("common:nav.jobs"),
            cell: ({ jobs }) => <JobLinks jobs={jobs} />,
            width: "24%",
          },
        ]}
      />
      {!rows.length && <Empty title={t(all.length ? "noMatch" : "isolated")} />}
      {more}
    </div>
  );
}

/** All that would break, to any depth and through row edges too. */
function Reach({
  impact: { dependents, next, by_owner, complete },
}: {
  impact: Schemas["Impact"];
}) {
  const datasets = new Map(dependents.map(({ dataset, dataset_kind }) => [dataset, dataset_kind]));
  const { t } = useTranslation(["lineage", "common"]);
  const owners = by_owner.flatMap(({ name }) => name || []);
  return (
    <Group gap={6} fz="xs">
      <Text inherit c="dimmed">
        {t(complete && !next ? "reach" : "reachAtLeast")}
      </Text>
      {[...groupBy(datasets.values(), (kind) => kind)].map(([kind, { length: count }]) => (
        <Tag key={kind} color="var(--accent)">
          {t(`common:kind.${kind}`)} {t("common:number", { count })}
        </Tag>
      ))}
      {owners.length > 0 && (
        <Text inherit c="dimmed" ml="sm">
          {t("tell")}
        </Text>
      )}
      <Owners owners={owners.slice(0, 10)} />
      {owners.length > 10 && "…"}
    </Group>
  );
}
