import { Group } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { CirclePlay } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { DestroyButton } from "@/components/dialogs";
import { Tag, Time } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty } from "@/components/states";

import { QualityFrame } from "./QualityFrame";
import { RunButton } from "./RunButton";
import { Tally } from "./Tally";

type Run = Schemas["QualityRun"];
const isActive = ({ state }: Run): boolean => state === "queued" || state === "running";

export function RunsPage() {
  const { t } = useTranslation("quality");
  const can = useCan();
  const query = usePages<Schemas["QualityRunList"]>(["quality runs"], (before) =>
    body(api.GET("/api/v1/quality/runs", { params: { query: { before, limit: 30 } } })),
  );
  const isBusy = query.data?.pages.some(({ runs }) => runs.some(isActive));
  useInterval(() => isBusy && void query.refetch(), 2000, { autoInvoke: true });

  const outcome = (run: Run) =>
    run.state === "done" ? (
      <Tally run={run} />
    ) : (
      <Group gap="xs">
        <Tag color={isActive(run) ? "var(--accent)" : undefined}>{t(`run.${run.state}`)}</Tag>
        {isActive(run) && can("edit") && (
          <DestroyButton
            label={t("run.stop")}
            subject={`#${run.id}`}
            warning={t("run.stopWarning")}
            destroy={() =>
              body(
                api.POST("/api/v1/quality/runs/{id}/cancel", { params: { path: { id: run.id } } }),
              )
            }
          />
        )}
      </Group>
    );
  return (
    <QualityFrame tab="runs" actions={<RunButton />}>
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.runs}
          fields={[
            { title: t("day"), cell: (run) => <b>{run.date}</b>, width: 130 },
            { title: t("result"), cell: outcome },
            { title: t("tab.rules"), cell: (run) => run.rule_count },
            { title: t("run.queries"), cell: (run) => run.queries },
            {
              title: t("run.engineTime"),
              cell: (run) => t("seconds", { value: run.engine_seconds.toFixed(2) }),
            },
            { title: t("run.by"), cell: (run) => run.started_by },
            { title: t("time"), cell: (run) => <Time value={run.time} />, width: 190 },
          ]}
          empty={<Empty icon={CirclePlay} title={t("noResults")} hint={t("run.noneHint")} />}
        />
      </Section>
    </QualityFrame>
  );
}
