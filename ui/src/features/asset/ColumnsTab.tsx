import { Group, Text } from "@mantine/core";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Columns3 } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Facts } from "@/components/Facts";
import { FilterInput } from "@/components/FilterInput";
import { JobLink, PlaceLink, placeText, Tag } from "@/components/labels";
import { Marked } from "@/components/Marked";
import { matches } from "@/components/matches";
import { DataTable, PageBody, Section } from "@/components/Page";
import { Empty } from "@/components/states";
import { useShown } from "@/components/useShown";

import { nestedFields, outline } from "./nestedFields";
import { useAsset } from "./useAsset";

type Column = Schemas["AssetColumn"];

export function ColumnsTab() {
  const asset = useAsset();
  return (
    <PageBody>
      <div className="split">
        <Columns asset={asset} />
        <About asset={asset} />
      </div>
    </PageBody>
  );
}

function Columns({ asset }: { asset: Schemas["Asset"] }) {
  const { t } = useTranslation(["asset", "common"]);
  const { q = "" } = useSearch({ from: "/assets/$name/" });
  const navigate = useNavigate({ from: "/assets/$name/" });
  const found = asset.columns.filter((column) =>
    matches(q, column.name, column.comment, column.data_type),
  );
  const [shown, more] = useShown(found, 60);
  if (!asset.columns.length)
    return (
      <Section>
        <Empty icon={Columns3} title={t("noColumns")} hint={t("noColumnsHint")} />
      </Section>
    );

  const name = (column: Column) => (
    <Group gap={8}>
      <Link
        to="/assets/$name/lineage"
        params={{ name: asset.name }}
        search={{ column: column.name }}
        className="link mono"
        title={t("trace")}
      >
        <Marked text={column.name} typed={q} />
      </Link>
      {column.is_partition && <Tag>{t("partition")}</Tag>}
    </Group>
  );
  const filter = (
    <FilterInput
      label={t("filter")}
      value={q}
      onChange={(q) => void navigate({ search: { q }, replace: true })}
    />
  );
  return (
    <Section title={t("columns")} actions={filter} flush>
      <DataTable
        rows={shown}
        fields={[
          { title: t("common:field.name"), cell: name, width: "32%" },
          {
            title: t("type"),
            cell: (column) => <DataType type={column.data_type} typed={q} />,
            width: "30%",
          },
          {
            title: t("common:field.comment"),
            cell: (column) => <Marked text={column.comment ?? ""} typed={q} />,
          },
        ]}
      />
      {!found.length && <Empty title={t("noMatch")} />}
      {more}
    </Section>
  );
}

function DataType({ type, typed }: { type: string; typed: string }) {
  const { t } = useTranslation("asset");
  const fields = nestedFields(type);
  if (!fields.length)
    return (
      <Text span c="dimmed" fz={12.5} className="mono">
        {type}
      </Text>
    );
  return (
    <details className="mono" open={typed !== "" && matches(typed, type)}>
      <summary>
        {outline(type)} <Tag>{t("fields", { count: fields.length })}</Tag>
      </summary>
      {fields.map((field) => (
        <div key={field.path}>
          <Marked text={field.path} typed={typed} />{" "}
          <Text span inherit c="dimmed">
            {outline(field.type)}
          </Text>
        </div>
      ))}
    </details>
  );
}

function About({ asset }: { asset: Schemas["Asset"] }) {
  const { t } = useTranslation(["asset", "common"]);
  const { place, origin } = asset;
  const definer = asset.defined_by.find((job) => job.name === place?.file);
  const partitions = asset.columns.filter((column) => column.is_partition);
  const writers = asset.written_by.slice(0, 5);
  return (
    <Section title={t("about")}>
      <Facts
        stacked
        facts={[
          [t("common:field.source"), asset.source],
          [t("knownFrom"), t(origin ? `origin.${origin}` : "origin.none")],
          [
            t("definedIn"),
            place && (definer ? <PlaceLink job={definer} place={place} /> : placeText(place)),
          ],
          [
            t("writtenBy"),
            writers.length > 0 && (
              <>
                {writers.map((job) => (
                  <div key={`${job.project}/${job.name}`}>
                    <JobLink job={job} />
                  </div>
                ))}
                {asset.written_by.length > writers.length && "…"}
              </>
            ),
          ],
          [t("partitionedBy"), partitions.map((column) => column.name).join(", ")],
          [t("format"), asset.format],
          [t("location"), asset.location && <span className="mono">{asset.location}</span>],
        ]}
      />
    </Section>
  );
}
