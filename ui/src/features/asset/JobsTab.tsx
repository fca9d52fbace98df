import { Group, Stack, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { JobLink } from "@/components/labels";
import { PageBody, Section } from "@/components/Page";
import { useShown } from "@/components/useShown";
import { Runs } from "@/features/jobs/Runs";
import { Delay } from "@/features/review/Delay";

import { useAsset } from "./useAsset";

export function JobsTab() {
  const { t } = useTranslation(["asset", "jobs"]);
  const asset = useAsset();
  return (
    <PageBody>
      <div className="tiles">
        <Jobs title={t("writtenBy")} jobs={asset.written_by} />
        <Jobs title={t("readBy")} jobs={asset.read_by} />
        <Jobs title={t("definedIn")} jobs={asset.defined_by} />
      </div>
      {asset.truncated && <Text c="dimmed">{t("jobsCut")}</Text>}
      <Delay asset={asset.name} />
      <Runs title={t("jobs:runs")} of={{ asset: asset.name }} />
    </PageBody>
  );
}

function Jobs({ title, jobs }: { title: string; jobs: Schemas["JobName"][] }) {
  const { t } = useTranslation("asset");
  const [shown, more] = useShown(jobs, 10);
  return (
    <Section title={title}>
      <Stack gap={6}>
        {shown.map((job) => (
          <Group key={`${job.project}/${job.name}`} gap={6} wrap="nowrap" align="baseline">
            <JobLink job={job} />
            <Text span c="dimmed" size="xs" flex="none">
              {job.project}
            </Text>
          </Group>
        ))}
        {!jobs.length && <Text c="dimmed">{t("noJobs")}</Text>}
        {more}
      </Stack>
    </Section>
  );
}
