import { Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Download, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import type { QueryOf } from "@/api/queries";
import { download, toCsv } from "@/components/download";
import { groupBy } from "@/components/groupBy";
import { JobLink, Names, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { Sentence } from "@/components/Sentence";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import classes from "./quality.module.css";

type Fault = Omit<QueryOf<"/api/v1/quality/rerun-plan">, "columns"> & { columns?: string[] };

export function RerunPlan({ fault }: { fault: Fault }) {
  const { t } = useTranslation("quality");
  const query = { ...fault, columns: fault.columns?.join(",") || undefined };
  const plan = useQuery({
    queryKey: ["rerun plan", query],
    queryFn: () => body(api.GET("/api/v1/quality/rerun-plan", { params: { query } })),
  });
  const { jobs = [], steps = [] } = plan.data ?? {};
  const save = () =>
    download(
      `rerun-${fault.table}.csv`,
      toCsv(
        ["date", "project", "job"],
        steps.map(({ date, project, job }) => [date, project, job]),
      ),
    );
  return (
    <Section
      flush
      title={t("rerun.title")}
      hint={
        steps.length > 0 &&
        t("rerun.size", {
          jobs: t("rerun.jobs", { count: jobs.length }),
          runs: t("rerun.runs", { count: steps.length }),
        })
      }
      actions={
        steps.length > 0 && (
          <Button
            variant="default"
            size="xs"
            fw={500}
            leftSection={<Download size={14} />}
            onClick={save}
          >
            {t("rerun.export")}
          </Button>
        )
      }
    >
      <Loaded query={plan}>
        {({ warnings }) => (
          <>
            {[...groupBy(warnings, ({ kind }) => kind)].map(([kind, all]) => (
              <details key={kind} className={classes.warning}>
                <summary>
                  <TriangleAlert size={14} /> <b>{t(`warning.${kind}`)}</b>{" "}
                  <Names most={4} names={[...new Set(all.map(({ table }) => table))]} />
                </summary>
                {all.map(({ message }, index) => (
                  <p key={index}>
                    <Sentence text={message} />
                  </p>
                ))}
              </details>
            ))}
            {jobs.length ? (
              <Jobs jobs={jobs} />
            ) : (
              <Text c="dimmed" p="md">
                {t("rerun.nothing")}
              </Text>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Jobs({ jobs }: { jobs: Schemas["RerunJob"][] }) {
  const { t } = useTranslation("quality");
  const [shown, more] = useShown(jobs, 50);
  return (
    <>
      <ol className={classes.steps} aria-label={t("rerun.title")}>
        {shown.map((job) => (
          <li key={`${job.project}/${job.name}`}>
            <div>
              <JobLink job={job} />
              <Text size="xs" c="dimmed" lineClamp={2}>
                {job.tables.join(", ")}
              </Text>
            </div>
            <Group gap={4} justify="end" maw="40%">
              {job.dates.map(({ from, to }) => (
                <Tag key={from}>{from === to ? from : `${from} – ${to}`}</Tag>
              ))}
            </Group>
            <Link
              to="/quality/gate"
              search={{ job: job.name, project: job.project, date: job.dates[0]?.from }}
              className="link"
              aria-label={`${t("tab.gate")} ${job.name}`}
            >
              {t("tab.gate")}
            </Link>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}
