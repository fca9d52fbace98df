import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { assetQuery } from "@/api/queries";
import { RowButton } from "@/components/buttons";
import { DatasetLink } from "@/components/labels";
import { Section, type Field } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty, Refusal } from "@/components/states";

import { QualityFrame } from "./QualityFrame";
import { RuleDialog } from "./RuleDialog";

export function UncheckedPage() {
  const { t } = useTranslation(["quality", "common"]);
  const [adding, setAdding] = useState<string>();
  const query = usePages<Schemas["UncheckedColumnList"]>(["unchecked"], (after) =>
    body(api.GET("/api/v1/quality/unchecked", { params: { query: { after } } })),
  );
  const fields: Field<Schemas["UncheckedColumn"]>[] = [
    { title: t("setting.column"), cell: ({ name }) => <DatasetLink name={name} /> },
    {
      title: t("unchecked.feeds"),
      cell: ({ feeds }) => (
        <Group>
          {feeds.map((name) => (
            <DatasetLink key={name} name={name} />
          ))}
        </Group>
      ),
    },
  ];
  if (useCan()("edit"))
    fields.push({
      title: t("common:field.actions"),
      cell: ({ name }) => (
        <RowButton ml={-8} label={t("editor.new")} subject={name} onClick={() => setAdding(name)} />
      ),
      width: 130,
    });
  return (
    <QualityFrame tab="unchecked">
      {adding && <RuleFor name={adding} onClose={() => setAdding(undefined)} />}
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.columns}
          fields={fields}
          empty={
            <Empty icon={CircleCheck} title={t("unchecked.none")} hint={t("unchecked.noneHint")} />
          }
        />
      </Section>
    </QualityFrame>
  );
}

function RuleFor({ name, onClose }: { name: string; onClose: () => void }) {
  const { data, error } = useQuery(assetQuery(name));
  if (!data) return <Refusal error={error} />;
  return (
    <RuleDialog table={data.dataset} columns={data.column ? [data.column] : []} onClose={onClose} />
  );
}
