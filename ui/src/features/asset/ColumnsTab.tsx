import { Group, Text, Textarea } from "@mantine/core";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Columns3 } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Editable } from "@/components/Editable";
import { FilterInput } from "@/components/FilterInput";
import { lines } from "@/components/Form";
import { Tag } from "@/components/labels";
import { Marked } from "@/components/Marked";
import { matches } from "@/components/matches";
import { DataTable, PageBody, Section } from "@/components/Page";
import { Empty } from "@/components/states";
import { useShown } from "@/components/useShown";
import { TermLink } from "@/features/glossary/TermLink";
import { TermsInput } from "@/features/glossary/TermsInput";
import { AssetTags } from "@/features/tags/AssetTags";

import { About } from "./About";
import { nestedFields, outline } from "./nestedFields";
import { editProfile } from "./profile";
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
    matches(
      q,
      column.name,
      column.comment,
      column.data_type,
      column.profile.description,
      ...column.tags.map((tag) => tag.name),
    ),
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
        keyOf={(column) => column.name}
        fields={[
          { title: t("common:field.name"), cell: name, width: "25%" },
          {
            title: t("type"),
            cell: (column) => <DataType dataset={asset.name} column={column} typed={q} />,
            width: "19%",
          },
          {
            title: t("common:field.comment"),
            cell: (column) => <Meaning asset={asset} column={column} typed={q} />,
          },
          {
            title: t("common:nav.tags"),
            width: "22%",
            cell: (column) => (
              <AssetTags name={`${asset.name}.${column.name}`} tags={column.tags} isColumn />
            ),
          },
        ]}
      />
      {!found.length && <Empty title={t("noMatch")} />}
      {more}
    </Section>
  );
}

/** The comment of its DDL, and what people have added. */
function Meaning({
  asset,
  column,
  typed,
}: {
  asset: Schemas["Asset"];
  column: Column;
  typed: string;
}) {
  const { t } = useTranslation();
  const { description = "", terms = [] } = column.profile;
  return (
    <Editable
      subject={column.name}
      save={(value) =>
        editProfile(`${asset.name}.${column.name}`, asset.revision, column.profile, {
          description: value("description").trim(),
          terms: lines(value("terms")),
        })
      }
      inputs={
        <>
          {column.comment}
          <Textarea
            name="description"
            size="xs"
            label={t("field.comment")}
            autoFocus
            defaultValue={description}
          />
          <TermsInput initial={terms} />
        </>
      }
    >
      <Group gap="0 6px">
        <span>
          <Marked text={column.comment ?? ""} typed={typed} />
        </span>
        {terms.map((id) => (
          <TermLink key={id} id={id} />
        ))}
      </Group>
      <Text size={column.comment ? "xs" : "sm"} c={column.comment ? "dimmed" : undefined}>
        <Marked text={description} typed={typed} />
      </Text>
    </Editable>
  );
}

function DataType({ dataset, column, typed }: { dataset: string; column: Column; typed: string }) {
  const type = column.data_type;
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
        <div key={field.path} style={{ lineHeight: "24px" }}>
          <Link
            to="/assets/$name/lineage"
            params={{ name: dataset }}
            search={{ column: column.name, field: `$${field.path}` }}
            className="link"
            title={t("trace")}
          >
            <Marked text={field.path} typed={typed} />
          </Link>{" "}
          <Text span inherit c="dimmed">
            {outline(field.type)}
          </Text>
        </div>
      ))}
    </details>
  );
}
