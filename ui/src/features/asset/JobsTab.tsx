import { Text } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { JobLink } from "@/components/labels";
import { DataTable, PageBody, Section } from "@/components/Page";
import { useShown } from "@/components/useShown";

import { useAsset } from "./useAsset";

export function JobsTab() {
  const { t } = useTranslation("asset");
  const asset = useAsset();
  return (
    <PageBody>
      <Jobs title={t("writtenBy")} jobs={asset.written_by} />
      <Jobs title={t("readBy")} jobs={asset.read_by} />
      <Jobs title={t("definedIn")} jobs={asset.defined_by} />
      {asset.truncated && <Text c="dimmed">{t("jobsCut")}</Text>}
    </PageBody>
  );
}

function Jobs({ title, jobs }: { title: string; jobs: Schemas["JobName"][] }) {
  const { t } = useTranslation(["asset", "common", "jobs"]);
  const [shown, more] = useShown(jobs, 20);
  return (
    <Section title={title} flush>
      {jobs.length ? (
        <DataTable
          rows={shown}
          fields={[
            { title: t("common:field.job"), cell: (job) => <JobLink job={job} /> },
            { title: t("jobs:project"), cell: (job) => job.project, width: "30%" },
          ]}
        />
      ) : (
        <Text c="dimmed" px="md" pb="md">
          {t("noJobs")}
        </Text>
      )}
      {more}
    </Section>
  );
}
