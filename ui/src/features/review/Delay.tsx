import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { DatasetLink, JobLink, Owners, Tag } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { RUN_COLORS } from "@/features/jobs/StatusTag";

/** The runs upstream of a table that failed or still run, if there are any. */
export function Delay({ asset }: { asset: string }) {
  const { t } = useTranslation(["review", "jobs", "common"]);
  const runs = useQuery({
    queryKey: ["delay", asset],
    queryFn: () => body(api.GET("/api/v1/delay", { params: { query: { asset } } })),
  }).data?.runs;
  const job = ({ job, run, is_first }: Schemas["BlockingRun"]) => (
    <>
      <JobLink job={job} /> {is_first && <Tag color="var(--accent)">{t("firstCause")}</Tag>}
      <Text size="xs" c="dimmed" lineClamp={3}>
        {run.message}
      </Text>
    </>
  );
  return (
    !!runs?.length && (
      <Section title={t("late")} hint={t("lateHint")} flush>
        <DataTable
          rows={runs}
          fields={[
            {
              title: t("jobs:runState"),
              cell: ({ run }) => (
                <Tag color={RUN_COLORS[run.state]}>{t(`jobs:run.${run.state}`)}</Tag>
              ),
              width: 110,
            },
            { title: t("common:field.job"), cell: job },
            { title: t("jobs:runDate"), cell: ({ run }) => run.date, width: 120 },
            { title: t("jobs:writes"), cell: ({ dataset }) => <DatasetLink name={dataset} /> },
            { title: t("common:field.owner"), cell: ({ owners }) => <Owners owners={owners} /> },
          ]}
        />
      </Section>
    )
  );
}
