import { Group } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Activity } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { Names, Time } from "@/components/labels";
import { DataTable, PageBody, Section } from "@/components/Page";
import { PeriodSelect } from "@/components/PeriodSelect";
import { Empty, Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import { ColumnSelect } from "./ColumnSelect";
import { useAsset } from "./useAsset";

const from = "/assets/$name/usage";

export function UsageTab() {
  const { t } = useTranslation("asset");
  const asset = useAsset();
  const { column, days = 30 } = useSearch({ from });
  const navigate = useNavigate({ from });
  const filters = (
    <Group gap="xs">
      <ColumnSelect
        asset={asset}
        label={t("anyColumn")}
        value={column}
        onChange={(column) => void navigate({ search: (old) => ({ ...old, column }) })}
      />
      <PeriodSelect days={days} onChange={(days) => void navigate({ search: { column, days } })} />
    </Group>
  );
  return (
    <PageBody>
      <Section title={t("readers")} hint={t("readersHint")} actions={filters} flush>
        <Readers asset={column ? `${asset.name}.${column}` : asset.name} days={days} />
      </Section>
    </PageBody>
  );
}

/** Who read a table or a column in plain queries. */
export function Readers({ asset, days }: { asset: string; days: number }) {
  const { t } = useTranslation(["asset", "common"]);
  const query = useQuery({
    queryKey: ["usage", asset, days],
    queryFn: () => body(api.GET("/api/v1/usage", { params: { query: { asset, days } } })),
    placeholderData: keepPreviousData,
  });
  const [readers, more] = useShown(query.data?.readers ?? [], 50);
  return (
    <Loaded query={query}>
      {() =>
        readers.length ? (
          <>
            <DataTable
              rows={readers}
              fields={[
                {
                  title: t("reader"),
                  cell: ({ user }) => <b>{user || t("unnamedReader")}</b>,
                  width: 180,
                },
                {
                  title: t("queries"),
                  cell: ({ queries }) => t("common:number", { count: queries }),
                  width: 100,
                },
                { title: t("columnsRead"), cell: ({ columns }) => <Names names={columns} /> },
                {
                  title: t("lastRead"),
                  cell: (reader) => <Time value={reader.last_read_at} />,
                  width: 200,
                },
              ]}
            />
            {more}
          </>
        ) : (
          <Empty icon={Activity} title={t("noReaders")} hint={t("noReadersHint")} />
        )
      }
    </Loaded>
  );
}
