import { ActionIcon, Button, Group, Menu, Tooltip } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { History, X } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { jobQuery } from "@/api/queries";
import { daysAgo, isRevision } from "@/app/params";
import { Time } from "@/components/labels";
import { UrlInput } from "@/components/UrlInput";

import { useActions, useView } from "./useView";

const SHORTCUTS = { yesterday: 1, lastWeek: 7, lastMonth: 30 };
const MAX_LISTED = 6;

/** Chooses the moment that the graph shows: the end of a day, or just before a job changed. */
export function AsOf({ writers }: { writers: Schemas["JobName"][] }) {
  const { t } = useTranslation("lineage");
  const { asOf } = useView();
  const { change } = useActions();
  // While a year is being typed it is 0002, then 0020, then 0202.
  const pick = (date: string | undefined): void => {
    if (!date?.startsWith("0")) change({ asOf: date });
  };
  return (
    <Group gap={4} wrap="nowrap">
      {asOf && isRevision(asOf) ? (
        <Button
          size="xs"
          variant="light"
          rightSection={<X size={13} />}
          onClick={() => pick(undefined)}
        >
          {t("asOfRevision", { revision: asOf })}
        </Button>
      ) : (
        <Group gap={6} component="label" fz="xs">
          {t("asOf")}
          <UrlInput size="xs" type="date" max="9999-12-31" value={asOf} onChange={pick} />
        </Group>
      )}
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <Tooltip label={t("goBack")}>
            <ActionIcon variant="default" size={30} aria-label={t("goBack")}>
              <History size={15} />
            </ActionIcon>
          </Tooltip>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => pick(undefined)}>{t("moment.today")}</Menu.Item>
          {Object.entries(SHORTCUTS).map(([name, days]) => (
            <Menu.Item key={name} onClick={() => pick(daysAgo(days))}>
              {t(`moment.${name as keyof typeof SHORTCUTS}`)}
            </Menu.Item>
          ))}
          <BeforeChanges writers={writers} />
        </Menu.Dropdown>
      </Menu>
    </Group>
  );
}

function BeforeChanges({ writers }: { writers: Schemas["JobName"][] }) {
  const { t } = useTranslation("lineage");
  const { change } = useActions();
  const changes = useQueries({ queries: writers.slice(0, MAX_LISTED).map((job) => jobQuery(job)) })
    .flatMap(
      ({ data: job }) =>
        job?.versions.slice(0, -1).map((version) => ({ ...version, job: job.name })) ?? [],
    )
    .sort((a, b) => b.revision - a.revision)
    .slice(0, MAX_LISTED);
  return (
    changes.length > 0 && (
      <>
        <Menu.Divider />
        {changes.map(({ job, version, revision, time }) => (
          <Menu.Item
            key={`${job} ${version}`}
            rightSection={<Time value={time} brief />}
            onClick={() => change({ asOf: String(revision - 1) })}
          >
            {t("beforeVersion", { job, version })}
          </Menu.Item>
        ))}
      </>
    )
  );
}
