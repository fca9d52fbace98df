import { Group, RingProgress, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { layerColor, shortName } from "@/api/assets";
import { api, body, type Schemas } from "@/api/client";
import { KindIcon, Time, useLayerName } from "@/components/labels";
import { Section } from "@/components/Page";
import { Loaded } from "@/components/states";
import { ActionTag } from "@/features/audit/ActionTag";
import { STATUS_COLORS, STATUSES } from "@/features/jobs/StatusTag";

import classes from "./home.module.css";

const LINES = 6;

export const jobCount = (jobs: Schemas["JobCounts"]): number =>
  STATUSES.reduce((sum, status) => sum + jobs[status], 0);

export function Layers({ layers }: { layers: Schemas["Count"][] }) {
  const { t } = useTranslation("home");
  const layerName = useLayerName();
  return (
    <Section title={t("layers")}>
      <div className={classes.layers}>
        {layers.map(({ name, count }) => (
          <Link
            key={name}
            to="/catalog"
            search={{ layer: name }}
            className={classes.layer}
            style={{ color: layerColor(name) }}
          >
            <strong>{name.toUpperCase()}</strong> {layerName(name)}
            <div>{t("tables", { count })}</div>
          </Link>
        ))}
      </div>
    </Section>
  );
}

export function Coverage({ jobs }: { jobs: Schemas["JobCounts"] }) {
  const { t } = useTranslation(["home", "jobs", "common"]);
  const share = (count: number): number => (100 * count) / (jobCount(jobs) || 1);
  return (
    <Section title={t("coverage")}>
      <Group wrap="nowrap" gap="lg">
        <RingProgress
          size={150}
          thickness={12}
          rootColor="var(--line)"
          label={
            <Text ta="center" fz={22} fw={650}>
              {Math.floor(share(jobs.complete))}%
            </Text>
          }
          sections={STATUSES.map((status) => ({
            value: share(jobs[status]),
            color: STATUS_COLORS[status],
          }))}
        />
        <Stack gap={0} flex={1}>
          {STATUSES.map((status) => (
            <Link key={status} to="/jobs" search={{ status }} className={classes.line}>
              <i style={{ background: STATUS_COLORS[status] }} />
              <span>{t(`jobs:status.${status}`)}</span>
              <b>{t("common:number", { count: jobs[status] })}</b>
            </Link>
          ))}
        </Stack>
      </Group>
      <Text c="dimmed" size="xs" mt="sm">
        {t("coverageHint")}
      </Text>
    </Section>
  );
}

/** Tables of the last layer, as places to start a trace from. */
export function Reports({ layer, source }: { layer?: string; source?: string }) {
  const { t } = useTranslation("home");
  const query = useQuery({
    queryKey: ["reports", layer, source],
    queryFn: () =>
      body(api.GET("/api/v1/assets", { params: { query: { layer, source, limit: LINES } } })),
  });
  return (
    <Section
      title={t("start")}
      actions={
        <Link to="/catalog" search={{ layer }} className="link">
          {t("more")}
        </Link>
      }
    >
      <Loaded query={query}>
        {({ assets }) =>
          assets.map((asset) => (
            <Link
              key={asset.name}
              to="/assets/$name/lineage"
              params={{ name: asset.name }}
              className={classes.line}
            >
              <KindIcon asset={asset} />
              <span>
                {shortName(asset)} <small>{asset.comment}</small>
              </span>
            </Link>
          ))
        }
      </Loaded>
    </Section>
  );
}

export function RecentChanges() {
  const { t } = useTranslation("home");
  const query = useQuery({
    queryKey: ["recent changes"],
    queryFn: () => body(api.GET("/api/v1/audit", { params: { query: { limit: LINES } } })),
  });
  return (
    <Section
      title={t("recent")}
      actions={
        <Link to="/audit" className="link">
          {t("more")}
        </Link>
      }
    >
      <Loaded query={query}>
        {({ events }) =>
          events.map((event) => (
            <Link
              key={event.sequence}
              to="/audit"
              search={{ event: event.sequence }}
              className={classes.line}
              title={event.subject}
            >
              <ActionTag action={event.action} />
              <span>{event.subject}</span>
              <small>
                <Time value={event.time} brief />
              </small>
            </Link>
          ))
        }
      </Loaded>
    </Section>
  );
}
