import { Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { DatasetLink, Tag } from "@/components/labels";
import { DataTable, PageBody, Section } from "@/components/Page";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";
import { ColumnSelect } from "@/features/asset/ColumnSelect";
import { Readers } from "@/features/asset/UsageTab";
import { useAsset } from "@/features/asset/useAsset";

import { Decision } from "./Check";
import { PolicyLink, Sees, UserName } from "./parts";

const from = "/assets/$name/access";

export function AccessTab() {
  const { t } = useTranslation(["policies", "asset"]);
  const table = useAsset();
  const can = useCan();
  const { column } = useSearch({ from });
  const navigate = useNavigate({ from });
  const asset = column ? `${table.name}.${column}` : table.name;
  const choice = (
    <ColumnSelect
      asset={table}
      label={t("wholeTable")}
      value={column}
      onChange={(column) => void navigate({ search: { column } })}
    />
  );
  return (
    <PageBody>
      {can("inspect") ? (
        <Section title={t("whoCan")} hint={t("whoCanHint")} actions={choice} flush>
          <Copies asset={asset} isColumn={!!column} />
        </Section>
      ) : (
        <Section title={t("yourAccess")} actions={choice}>
          <Decision asset={asset} />
        </Section>
      )}
      <Section title={t("whoDid")} hint={t("whoDidHint")} flush>
        <Readers asset={asset} days={30} />
      </Section>
    </PageBody>
  );
}

function Copies({ asset, isColumn }: { asset: string; isColumn: boolean }) {
  const { t } = useTranslation(["policies", "tags", "lineage"]);
  const query = useQuery({
    queryKey: ["readers", asset],
    queryFn: () => body(api.GET("/api/v1/access/readers", { params: { query: { asset } } })),
  });
  const [places, more] = useShown(query.data?.places ?? [], 8);
  const place = ({ asset, depth, form }: Schemas["PlaceReaders"]) => (
    <Group gap="4px 8px">
      <DatasetLink name={asset} />
      {depth > 0 && !isColumn && <Tag>{t("lineage:downstream")}</Tag>}
      {depth > 0 &&
        isColumn &&
        (form === "raw" ? (
          <Tag color="var(--warn)">{t("rawCopy")}</Tag>
        ) : (
          <Tag color="var(--good)">{t(`tags:form.${form}`)}</Tag>
        ))}
    </Group>
  );
  const readers = ({ readers, is_governed }: Schemas["PlaceReaders"]) =>
    readers.length ? (
      <Stack gap={4}>
        {readers.map((reader) => (
          <Group key={reader.user} gap="sm">
            <Text w={110} span>
              <UserName name={reader.user} />
            </Text>
            <Text w={170} span>
              <PolicyLink policy={reader.policy} />
            </Text>
            {(isColumn || reader.mask || reader.row_filter) && <Sees {...reader} />}
          </Group>
        ))}
      </Stack>
    ) : (
      <Text c="dimmed" size="sm">
        {t(is_governed ? "nobody" : "ungoverned")}
      </Text>
    );
  return (
    <Loaded query={query}>
      {({ complete }) => (
        <>
          <DataTable
            rows={places}
            fields={[
              { title: t("tags:place"), cell: place, width: "44%" },
              { title: t("readersAndPolicies"), cell: readers },
            ]}
          />
          {more}
          {!complete && (
            <Text c="dimmed" size="xs" p="sm">
              {t("moreCopies")}
            </Text>
          )}
        </>
      )}
    </Loaded>
  );
}
