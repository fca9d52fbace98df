import { Group, Stack, Text, Timeline } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { Tag, Time } from "@/components/labels";
import { PageBody, Section } from "@/components/Page";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";
import { Events } from "@/features/audit/Events";

import { useAsset } from "./useAsset";

const from = "/assets/$name/history";
const COLORS = { added: "var(--good)", removed: "var(--bad)", changed: "var(--warn)" };

export function HistoryTab() {
  const { t } = useTranslation(["asset", "audit"]);
  const can = useCan();
  const { name } = useAsset();
  const { event } = useSearch({ from });
  const navigate = useNavigate({ from });
  const query = useQuery({
    queryKey: ["schema history", name],
    queryFn: () => body(api.GET("/api/v1/assets/{name}/history", { params: { path: { name } } })),
  });
  const [versions, more] = useShown(query.data?.versions ?? [], 10);
  return (
    <PageBody>
      <Section title={t("schemaHistory")}>
        <Loaded query={query}>
          {() => (
            <Timeline bulletSize={12} lineWidth={2} active={0}>
              {versions.map((version) => (
                <Timeline.Item key={version.revision}>
                  <Version version={version} />
                </Timeline.Item>
              ))}
            </Timeline>
          )}
        </Loaded>
        {more}
      </Section>
      {can("audit") && (
        <Events
          title={t("audit:title")}
          filters={{ asset: name }}
          opened={event}
          onOpen={(event) => void navigate({ search: { event }, resetScroll: false })}
        />
      )}
    </PageBody>
  );
}

function Version({ version }: { version: Schemas["SchemaVersion"] }) {
  const { t } = useTranslation("asset");
  const { change, time, revision, old_name, fields } = version;
  const [columns, more] = useShown(change === "changed" ? version.columns : [], 10);
  const state = (column?: Schemas["ColumnState"] | null): string =>
    [column?.data_type, column?.comment, column?.is_partition && t("partition")]
      .filter(Boolean)
      .join(" · ");
  return (
    <Stack gap={4} mt={-4}>
      <Group gap="xs">
        <b>{t(`version.${change}`)}</b>
        <Time value={time} />
        {change !== "removed" && (
          <Link
            to="/assets/$name/lineage"
            params={{ name: version.name }}
            search={{ asOf: String(revision) }}
            className="link"
          >
            {t("lineageThen")}
          </Link>
        )}
      </Group>
      {change === "added" && version.columns.length > 0 && (
        <Text size="sm" c="dimmed">
          {t("withColumns", { count: version.columns.length })}
        </Text>
      )}
      {old_name && <Text size="sm">{t("renamedFrom", { name: old_name })}</Text>}
      {change === "changed" && fields.length > 0 && (
        <Group gap={4}>
          {fields.map((field) => (
            <Tag key={field} color={COLORS.changed}>
              {t(`changed.${field}`, { defaultValue: field })}
            </Tag>
          ))}
        </Group>
      )}
      {columns.map(({ name, change, before, after }) => (
        <Group key={name} gap="xs">
          <Tag color={COLORS[change]}>{t(`columnChange.${change}`)}</Tag>
          <span className="mono">{name}</span>
          <Text size="sm" c="dimmed">
            {[state(before), state(after)].filter(Boolean).join(" → ")}
          </Text>
        </Group>
      ))}
      {more}
    </Stack>
  );
}
