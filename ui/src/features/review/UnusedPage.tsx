import { Alert, Group, NativeSelect, Text } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheck, EyeOff } from "lucide-react";
import { useTranslation } from "react-i18next";

import { LAYERS } from "@/api/assets";
import { api, body, type Schemas } from "@/api/client";
import { DatasetLink, LayerTag, Names, Owners, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { PeriodSelect } from "@/components/PeriodSelect";
import { Sentence } from "@/components/Sentence";
import { Empty } from "@/components/states";
import { JobsFrame } from "@/features/jobs/JobsFrame";

const from = "/jobs/unused";

export function UnusedPage() {
  const { t } = useTranslation(["review", "common"]);
  const { days = 90, layer } = useSearch({ from });
  const navigate = useNavigate({ from });
  const query = usePages<Schemas["UnusedList"]>(["unused", days, layer], (after) =>
    body(api.GET("/api/v1/unused", { params: { query: { days, layer, after } } })),
  );
  const blindSpots = query.data?.pages[0]?.blind_spots ?? [];
  const filters = (
    <Group gap="xs">
      <NativeSelect
        size="xs"
        aria-label={t("common:field.layer")}
        value={layer ?? ""}
        data={[
          { value: "", label: t("allLayers") },
          ...LAYERS.map((value) => ({ value, label: value.toUpperCase() })),
        ]}
        onChange={(event) =>
          void navigate({ search: { days, layer: event.currentTarget.value || undefined } })
        }
      />
      <PeriodSelect days={days} onChange={(days) => void navigate({ search: { days, layer } })} />
    </Group>
  );
  const unread = ({ whole, columns, idle_jobs }: Schemas["UnusedTable"]) => (
    <>
      {whole ? <Tag color="var(--warn)">{t("whole")}</Tag> : <Names names={columns} />}
      {idle_jobs > 0 && (
        <Text size="xs" c="dimmed">
          {t("idle", { count: idle_jobs })}
        </Text>
      )}
    </>
  );
  return (
    <JobsFrame hint={t("unusedHint")} actions={filters}>
      {blindSpots.length > 0 && (
        <Alert
          variant="default"
          role="note"
          icon={<EyeOff size={16} />}
          title={t("blindSpots")}
          p="sm"
        >
          {blindSpots.map((spot) => (
            <div key={spot}>
              <Sentence text={spot} />
            </div>
          ))}
        </Alert>
      )}
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.tables}
          fields={[
            {
              title: t("common:field.name"),
              cell: ({ name }) => <DatasetLink name={name} />,
              width: "30%",
            },
            { title: t("common:field.layer"), cell: ({ layer }) => <LayerTag layer={layer} /> },
            { title: t("unread"), cell: unread },
            { title: t("common:field.owner"), cell: ({ owners }) => <Owners owners={owners} /> },
          ]}
          empty={<Empty icon={CircleCheck} title={t("allRead")} hint={t("allReadHint")} />}
        />
      </Section>
    </JobsFrame>
  );
}
