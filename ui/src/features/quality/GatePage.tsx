import { Autocomplete, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { TrafficCone } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, queryClient, type Schemas } from "@/api/client";
import type { QueryOf } from "@/api/queries";
import { daysAgo } from "@/app/params";
import { HEALTH } from "@/components/health";
import { DatasetLink, JobLinks, Tag } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Sentence } from "@/components/Sentence";
import { Empty, Loaded } from "@/components/states";

import { Banner } from "./parts";
import { QualityFrame } from "./QualityFrame";
import { Question } from "./Question";

const from = "/quality/gate";
const LOOKS = { open: HEALTH.passed, unknown: HEALTH.error, closed: HEALTH.failed };

export function GatePage() {
  const { t } = useTranslation("quality");
  const search = useSearch({ from });
  return (
    <QualityFrame tab="gate">
      <Run key={JSON.stringify(search)} />
      {search.job ? (
        <Answer query={{ ...search, job: search.job }} />
      ) : (
        <Empty
          icon={TrafficCone}
          title={t("gate.ask")}
          hint={<Sentence text={t("gate.askHint")} />}
        />
      )}
    </QualityFrame>
  );
}

function Run() {
  const { t } = useTranslation(["quality", "jobs", "common"]);
  const search = useSearch({ from });
  const navigate = useNavigate({ from });
  const [job, setJob] = useState(search.job ?? "");
  const [q] = useDebouncedValue(job.trim() || undefined, 150);
  const jobs = useQuery({
    queryKey: ["job names", q],
    queryFn: () => body(api.GET("/api/v1/jobs", { params: { query: { q, limit: 30 } } })),
  }).data?.jobs;
  return (
    <Question
      label={t("gate.check")}
      ask={(value) => {
        void queryClient.invalidateQueries({ queryKey: ["gate"] });
        void navigate({
          search: {
            job: value("job"),
            project: value("project"),
            date: value("date"),
            user: value("user"),
          },
        });
      }}
    >
      <Autocomplete
        name="job"
        label={t("common:field.job")}
        flex="3 1 260px"
        required
        data={[...new Set(jobs?.map(({ name }) => name))]}
        value={job}
        onChange={setJob}
      />
      <TextInput
        name="project"
        label={t("jobs:project")}
        placeholder={t("gate.anyProject")}
        defaultValue={search.project}
      />
      <TextInput
        name="date"
        type="date"
        label={t("day")}
        defaultValue={search.date ?? daysAgo(1)}
      />
      <TextInput
        name="user"
        label={t("gate.user")}
        placeholder={t("gate.lastUser")}
        defaultValue={search.user}
      />
    </Question>
  );
}

function Answer({ query }: { query: QueryOf<"/api/v1/gate"> }) {
  const { t } = useTranslation("quality");
  const gate = useQuery({
    queryKey: ["gate", query],
    queryFn: () => body(api.GET("/api/v1/gate", { params: { query } })),
  });
  const verdict = ({ answer }: Schemas["GateFinding"]) => (
    <Tag color={LOOKS[answer].color}>{t(`gate.finding.${answer}`)}</Tag>
  );
  return (
    <Loaded query={gate}>
      {({ answer, date, jobs, findings }) => (
        <>
          <Banner {...LOOKS[answer]} title={t(`gate.${answer}`, { date })}>
            <JobLinks jobs={jobs} />
          </Banner>
          {findings.length > 0 && (
            <Section flush title={t("gate.why")}>
              <DataTable
                rows={findings}
                fields={[
                  { title: t("result"), cell: verdict, width: 110 },
                  {
                    title: t("table"),
                    cell: ({ asset }) => asset && <DatasetLink name={asset} />,
                    width: "32%",
                  },
                  { title: t("finding"), cell: ({ message }) => <Sentence text={message} /> },
                ]}
              />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
