import { Group, NativeSelect, SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Workflow } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { summaryQuery } from "@/api/queries";
import { FilterInput } from "@/components/FilterInput";
import { JobLink } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty } from "@/components/states";

import { JobsFrame } from "./JobsFrame";
import { Obstacles } from "./Obstacles";
import { STATUSES, StatusTag } from "./StatusTag";

export function JobsPage() {
  const { t } = useTranslation(["jobs", "common"]);
  const filters = useSearch({ from: "/jobs" });
  const query = usePages<Schemas["JobList"]>(["jobs", filters], (after) =>
    body(api.GET("/api/v1/jobs", { params: { query: { ...filters, after } } })),
  );
  return (
    <JobsFrame hint={t("hint")}>
      <Obstacles project={filters.project} />
      <Filters />
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.jobs}
          fields={[
            { title: t("common:field.name"), cell: (job) => <JobLink job={job} />, width: "65%" },
            { title: t("project"), cell: (job) => job.project },
            { title: t("version"), cell: (job) => job.version, width: 100 },
            {
              title: t("lineage"),
              cell: (job) => <StatusTag status={job.status} />,
              width: 140,
            },
          ]}
          empty={<Empty icon={Workflow} title={t("nothing")} hint={t("nothingHint")} />}
        />
      </Section>
    </JobsFrame>
  );
}

function Filters() {
  const { t } = useTranslation(["jobs", "common"]);
  const { q, project, status } = useSearch({ from: "/jobs" });
  const navigate = useNavigate({ from: "/jobs" });
  const projects = useQuery(summaryQuery).data?.projects.map(({ name }) => name) ?? [];
  return (
    <Group gap="sm">
      <FilterInput
        size="sm"
        label={t("filter")}
        value={q}
        onChange={(q) => void navigate({ search: { q, project, status }, replace: true })}
      />
      <NativeSelect
        aria-label={t("project")}
        value={project ?? ""}
        data={[{ value: "", label: t("allProjects") }, ...projects]}
        onChange={(event) =>
          void navigate({ search: { q, status, project: event.currentTarget.value || undefined } })
        }
      />
      <SegmentedControl
        aria-label={t("lineage")}
        value={status ?? "all"}
        data={[
          { value: "all", label: t("common:all") },
          ...STATUSES.map((value) => ({ value, label: t(`status.${value}`) })),
        ]}
        onChange={(value) =>
          void navigate({
            search: { q, project, status: STATUSES.find((known) => known === value) },
          })
        }
      />
    </Group>
  );
}
