import { Group, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Owners, Tag, Time } from "@/components/labels";
import { Sentence } from "@/components/Sentence";

import { severityColor } from "./parts";
import classes from "./quality.module.css";

type Props = { incident: Schemas["Incident"] };

export const colorOf = ({ state, severity }: Schemas["Incident"]): string =>
  state === "open"
    ? severityColor(severity)
    : state === "resolved"
      ? "var(--good)"
      : "var(--muted)";

export function IncidentTags({ incident }: Props) {
  const { t } = useTranslation("quality");
  return (
    <>
      <Tag color={colorOf(incident)}>{t(`state.${incident.state}`)}</Tag>
      {incident.severity === "warning" && <Tag>{t("level.warning")}</Tag>}
      <Tag>{incident.date}</Tag>
    </>
  );
}

export function IncidentCard({ incident }: Props) {
  const { t } = useTranslation("quality");
  const { id, table, columns, failures } = incident;
  const figures = [
    [t("incident.failures"), failures.length],
    [t("incident.atRisk"), incident.at_risk_count],
    [t("incident.dashboards"), incident.dashboards.length],
  ] as const;
  return (
    <Link
      to="/quality/incidents/$id"
      params={{ id: String(id) }}
      className={classes.incident}
      style={{ borderLeftColor: colorOf(incident) }}
    >
      <div>
        <Group gap={8}>
          <Text span c="dimmed">
            #{id}
          </Text>
          <Text span fw={650} fz={15}>
            {table}
            {columns.length === 1 && `.${columns[0]}`}
          </Text>
          <IncidentTags incident={incident} />
        </Group>
        <Text size="sm" mt={2} lineClamp={2}>
          {failures[0] && (
            <>
              {failures[0].rule}: <Sentence text={failures[0].message} />
            </>
          )}
        </Text>
        <Group gap={8} mt={4} fz="xs">
          <Time value={incident.opened_at} />
          <Owners owners={incident.owners.slice(0, 6)} />
        </Group>
      </div>
      <dl className={classes.figures}>
        {figures.map(([label, count]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{count.toLocaleString()}</dd>
          </div>
        ))}
      </dl>
    </Link>
  );
}
