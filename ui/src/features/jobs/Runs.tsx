import { Text } from "@mantine/core";
import { CirclePlay } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import type { QueryOf } from "@/api/queries";
import { DatasetLink, JobLink, Tag, Time } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty } from "@/components/states";

import { RUN_COLORS } from "./StatusTag";

type Run = Schemas["Run"];

export function Runs({ title, of }: { title?: string; of: QueryOf<"/api/v1/runs"> }) {
  const { t } = useTranslation(["jobs", "common"]);
  const query = usePages<Schemas["RunList"]>(["runs", of], (after) =>
    body(api.GET("/api/v1/runs", { params: { query: { ...of, after, limit: 30 } } })),
  );
  const state = ({ state }: Run) => <Tag color={RUN_COLORS[state]}>{t(`run.${state}`)}</Tag>;
  const job = (run: Run) => (
    <>
      {run.jobs.length === 1 && run.jobs[0] ? <JobLink job={run.jobs[0]} /> : run.job}
      <Text size="xs" c="dimmed" lineClamp={3} title={run.message ?? undefined}>
        {run.message}
      </Text>
    </>
  );
  return (
    <Section title={title} flush>
      <PagedTable
        query={query}
        rows={(page) => page.runs}
        fields={[
          { title: t("runState"), cell: state, width: 110 },
          { title: t("common:field.job"), cell: job },
          { title: t("runDate"), cell: (run) => run.date, width: 120 },
          { title: t("started"), cell: (run) => run.started_at && <Time value={run.started_at} /> },
          { title: t("took"), cell: duration },
          { title: t("partitionsWritten"), cell: (run) => <Written run={run} only={of.asset} /> },
        ]}
        empty={<Empty icon={CirclePlay} title={t("noRuns")} hint={t("noRunsHint")} />}
      />
    </Section>
  );
}

/** Hours, minutes and seconds, which read the same in every language. */
function duration({ started_at, ended_at }: Run): string {
  if (!started_at || !ended_at) return "";
  const seconds = Math.max(0, Math.round((Date.parse(ended_at) - Date.parse(started_at)) / 1000));
  const pad = (part: number): string => String(Math.floor(part % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${pad(seconds / 60)}:${pad(seconds)}`;
}

function Written({ run, only }: { run: Run; only?: string }) {
  const { t } = useTranslation("jobs");
  const writes = (run.writes ?? []).filter(({ dataset }) => !only || dataset === only);
  const lines = writes.map(({ dataset, partition }) => (
    <div key={`${dataset} ${partition}`}>
      {!only && <DatasetLink name={dataset} />} <span className="mono">{partition}</span>
    </div>
  ));
  if (lines.length < 2) return lines;
  return (
    <details>
      <summary>{t("partitions", { count: lines.length })}</summary>
      {lines}
    </details>
  );
}
