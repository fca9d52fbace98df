import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ShieldCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { tagsQuery } from "@/api/queries";
import { AssetPath } from "@/components/AssetPath";
import { FilterInput } from "@/components/FilterInput";
import { DatasetLink, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty } from "@/components/states";

import { PolicyLink, RestrictionTag, UserName } from "./parts";
import { PoliciesFrame } from "./PoliciesFrame";

const from = "/policies/exposure";

export function ExposurePage() {
  const { t } = useTranslation(["policies", "tags"]);
  const { tag, user } = useSearch({ from });
  const navigate = useNavigate({ from });
  const sensitive = useQuery(tagsQuery).data?.tags.filter((tag) => tag.sensitive) ?? [];
  const query = usePages<Schemas["ExposureReport"]>(["exposure", tag, user], (after) =>
    body(api.GET("/api/v1/access/exposure", { params: { query: { tag, user, after } } })),
  );
  const place = ({ asset, tag, residual }: Schemas["Exposure"]) => (
    <Stack gap={4} align="start">
      <DatasetLink name={asset} />
      <Tag color="var(--bad)">{residual ? `${tag} · ${t("tags:residual")}` : tag}</Tag>
    </Stack>
  );
  const readers = ({ readers }: Schemas["Exposure"]) => (
    <Stack gap={6}>
      {readers.map((reader) => (
        <div key={reader.user}>
          <Group gap={8}>
            <UserName name={reader.user} />
            <PolicyLink policy={reader.policy} />
          </Group>
          <Group gap={6}>
            <Text c="dimmed" size="xs">
              {t("atOrigin")}
            </Text>
            <RestrictionTag restriction={reader.at_origin} />
            <PolicyLink policy={reader.origin_policy} />
          </Group>
        </div>
      ))}
    </Stack>
  );
  return (
    <PoliciesFrame description={t("exposureHint")}>
      <Group gap="xs">
        <FilterInput
          label={t("user")}
          value={user}
          onChange={(user) => void navigate({ search: { tag, user }, replace: true })}
        />
        <NativeSelect
          size="xs"
          aria-label={t("tags:tag")}
          value={tag ?? ""}
          data={[{ value: "", label: t("tags:allTags") }, ...sensitive.map(({ name }) => name)]}
          onChange={(event) =>
            void navigate({ search: { user, tag: event.currentTarget.value || undefined } })
          }
        />
      </Group>
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.exposures}
          fields={[
            { title: t("rawCopy"), cell: place, width: "30%" },
            { title: t("exposedTo"), cell: readers, width: "32%" },
            {
              title: t("tags:path"),
              cell: ({ path }) => <AssetPath path={path.slice(0, -1)} stacked />,
            },
          ]}
          empty={<Empty icon={ShieldCheck} title={t("noExposure")} hint={t("noExposureHint")} />}
        />
      </Section>
    </PoliciesFrame>
  );
}
