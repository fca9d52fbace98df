import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Workflow } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { jobQuery } from "@/api/queries";
import { DetailHeader, TabCount } from "@/components/DetailHeader";
import { DatasetLink, fileName, PlaceLink, Tag } from "@/components/labels";
import { PageBody, Section } from "@/components/Page";
import { Script } from "@/components/Sql";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import { Diagnostics } from "./Diagnostics";
import classes from "./jobs.module.css";
import { Runs } from "./Runs";
import { StatusTag } from "./StatusTag";
import { Versions } from "./Versions";

const from = "/jobs/$project/$name";
type Job = Schemas["JobPage"];

export function JobPage() {
  const { tab, revision } = useSearch({ from });
  const query = useQuery(jobQuery(useParams({ from }), revision?.toString()));
  return (
    <Loaded query={query}>
      {(job) => (
        <>
          <Header job={job} />
          <PageBody>
            {tab === "diagnostics" && <Diagnostics job={job} revision={revision} />}
            {tab === "versions" && <Versions job={job} />}
            {tab === "runs" && <Runs of={{ project: job.project, job: job.name }} />}
            {!tab && (
              <div className={`split ${classes.source}`}>
                <Source job={job} />
                <Steps job={job} />
              </div>
            )}
          </PageBody>
        </>
      )}
    </Loaded>
  );
}

function Header({ job }: { job: Job }) {
  const { t } = useTranslation("jobs");
  const { revision } = useSearch({ from });
  const title = fileName(job.name);
  const folder = job.name.slice(0, -title.length - 1);
  const activeOptions = { explicitUndefined: true };
  return (
    <DetailHeader
      icon={<Workflow size={20} />}
      title={title}
      fullName={job.name}
      parent={
        <>
          <Link to="/jobs" search={{ project: job.project }} className="link">
            {job.project}
          </Link>
          {folder && (
            <>
              {" / "}
              <Link to="/jobs" search={{ project: job.project, q: `${folder}/` }} className="link">
                {folder}
              </Link>
            </>
          )}
        </>
      }
      badges={
        <>
          <StatusTag status={job.status} />
          <Tag>{t("versionNumber", { version: job.version })}</Tag>
          {revision !== undefined && (
            <Link from={from} search={{}} className="link">
              {t("showCurrent")}
            </Link>
          )}
        </>
      }
      description={t("summary", {
        reads: job.reads.length,
        writes: job.writes.length,
        defines: job.defines.length,
      })}
      tabs={
        <>
          <Link from={from} search={{ revision, tab: undefined }} activeOptions={activeOptions}>
            {t("script")}
          </Link>
          <Link from={from} search={{ revision, tab: "diagnostics" }}>
            {t("diagnostics")}
            <TabCount count={job.diagnostics.length} />
          </Link>
          <Link from={from} search={{ revision, tab: "versions" }}>
            {t("versions")}
            <TabCount count={job.versions.length} />
          </Link>
          <Link from={from} search={{ revision, tab: "runs" }}>
            {t("runs")}
          </Link>
        </>
      }
    />
  );
}

function Source({ job }: { job: Job }) {
  const { t } = useTranslation("jobs");
  const { file: name, line, end, revision } = useSearch({ from });
  const navigate = useNavigate({ from });
  const file = job.files.find((file) => file.name === name) ?? job.files[0];
  if (!file) return <Text c="dimmed">{t("noScript")}</Text>;
  const picker = job.files.length > 1 && (
    <NativeSelect
      size="xs"
      aria-label={t("file")}
      value={file.name}
      data={job.files.map((file) => file.name)}
      onChange={(event) => void navigate({ search: { revision, file: event.currentTarget.value } })}
    />
  );
  return (
    <Section title={fileName(file.name)} actions={picker} flush>
      <Script
        name={file.name}
        text={file.text}
        from={line}
        to={end}
        maxHeight="calc(100dvh - 245px)"
      />
    </Section>
  );
}

function Steps({ job }: { job: Job }) {
  const { t } = useTranslation("jobs");
  const { revision } = useSearch({ from });
  const [steps, more] = useShown(job.steps, 50);
  return (
    <Stack className={classes.steps}>
      {steps.length > 0 && (
        <Section title={t("statements")} flush>
          {steps.map((step, index) => (
            <div key={index} className={classes.item}>
              <Group gap={8} mb={4} wrap="nowrap">
                <Tag color="var(--accent)">{t(`statement.${step.kind}`)}</Tag>
                {!step.complete && <StatusTag status="partial" />}
                <PlaceLink job={job} place={step.place} revision={revision} isBrief />
              </Group>
              <Names label={t("writes")} names={step.writes} />
              <Names label={t("reads")} names={step.reads} />
            </div>
          ))}
          {more}
        </Section>
      )}
      {job.defines.length > 0 && (
        <Section title={t("defines")}>
          <Names names={job.defines} />
        </Section>
      )}
    </Stack>
  );
}

function Names({ label, names }: { label?: string; names: string[] }) {
  const [shown, more] = useShown(names, 30);
  return (
    names.length > 0 && (
      <Group gap={0} wrap="nowrap" align="baseline" fz="sm">
        {label && (
          <Text c="dimmed" size="xs" w={50} flex="none">
            {label}
          </Text>
        )}
        <div style={{ minWidth: 0 }}>
          {shown.map((name) => (
            <div key={name} className="option" title={name} style={{ lineHeight: "24px" }}>
              <DatasetLink name={name} />
            </div>
          ))}
          {more}
        </div>
      </Group>
    )
  );
}
