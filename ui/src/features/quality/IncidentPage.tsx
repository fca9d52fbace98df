import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { Crosshair, Siren, Waypoints } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { whole } from "@/app/params";
import { DetailHeader } from "@/components/DetailHeader";
import { DestroyButton } from "@/components/dialogs";
import { Facts } from "@/components/Facts";
import { DatasetLink, Names, Owners, Tag, Time } from "@/components/labels";
import { DataTable, PageBody, Section } from "@/components/Page";
import { Sentence } from "@/components/Sentence";
import { Loaded, NoSuchPage } from "@/components/states";
import { useShown } from "@/components/useShown";

import { colorOf, IncidentTags } from "./IncidentCard";
import { Banner, DatasetList, RuleLink } from "./parts";
import { incidentQuery } from "./queries";
import { RerunPlan } from "./RerunPlan";

type Props = { incident: Schemas["Incident"] };

export function IncidentPage() {
  const id = whole(useParams({ from: "/quality/incidents/$id" }).id);
  const query = useQuery({ ...incidentQuery(id ?? 0), enabled: id !== undefined });
  if (id === undefined) return <NoSuchPage />;
  return <Loaded query={query}>{(incident) => <Details incident={incident} />}</Loaded>;
}

function Details({ incident }: Props) {
  const { t } = useTranslation("quality");
  const { id, table, date, columns, failures } = incident;
  const isOpen = incident.state === "open";
  const can = useCan();
  // The table may have been bad for several days.
  const days = [
    date,
    ...failures.flatMap((failure) => (failure.table === table && failure.date) || []),
  ].sort();
  const fault = { table, columns, from: days[0] ?? date, to: days.at(-1) };
  const column = columns.length === 1 ? columns[0] : undefined;
  const trace = (
    <Button
      variant="default"
      fw={500}
      leftSection={<Waypoints size={15} />}
      renderRoot={(props) => (
        <Link
          {...props}
          to="/assets/$name/lineage"
          params={{ name: table }}
          search={{ column, direction: "downstream", depth: "all", overlay: ["quality"] }}
        />
      )}
    >
      {t("incident.trace")}
    </Button>
  );
  return (
    <>
      <DetailHeader
        icon={<Siren size={20} color={colorOf(incident)} />}
        title={`#${id} ${table}`}
        fullName={location.href}
        parent={
          <Link to="/quality/incidents" className="link">
            {t("tab.incidents")}
          </Link>
        }
        badges={<IncidentTags incident={incident} />}
        description={<Sentence text={failures[0]?.message} />}
        actions={
          isOpen &&
          can("edit") && (
            <DestroyButton
              label={t("incident.dismiss")}
              subject={`#${id}`}
              warning={t("incident.dismissWarning")}
              destroy={() =>
                body(
                  api.POST("/api/v1/quality/incidents/{id}/dismiss", { params: { path: { id } } }),
                )
              }
            />
          )
        }
        tabs={
          <>
            <Link to="/quality/incidents/$id" params={{ id: String(id) }}>
              {t("incident.overview")}
            </Link>
            <Link to="/quality/rerun" search={fault}>
              {t("incident.otherDays")}
            </Link>
          </>
        }
      />
      <PageBody>
        <Banner
          icon={Crosshair}
          color={colorOf(incident)}
          title={t("incident.began", { table, date })}
          actions={trace}
        >
          {columns.length ? (
            <>
              {t("badColumns")} <Names names={columns} />
            </>
          ) : (
            t("everyColumn")
          )}
        </Banner>
        <div className="split">
          <Stack>
            <Failures incident={incident} />
            {isOpen && <RerunPlan fault={fault} />}
          </Stack>
          <Reach incident={incident} />
        </div>
      </PageBody>
    </>
  );
}

function Failures({ incident }: Props) {
  const { t } = useTranslation("quality");
  const [shown, more] = useShown(incident.failures, 10);
  return (
    <Section flush title={t("incident.failures")}>
      <DataTable
        rows={shown}
        fields={[
          {
            title: t("incident.role"),
            cell: ({ table }) =>
              table === incident.table ? (
                <Tag color="var(--bad)">{t("incident.cause")}</Tag>
              ) : (
                <Tag>{t("incident.effect")}</Tag>
              ),
            width: 90,
          },
          {
            title: t("rule"),
            cell: ({ rule, result, message }) => (
              <>
                <RuleLink name={rule} result={result} />
                <Text size="xs" c="dimmed">
                  <Sentence text={message} />
                </Text>
              </>
            ),
          },
          {
            title: t("table"),
            cell: ({ table, date }) => (
              <>
                <DatasetLink name={table} />
                <Text size="xs" c="dimmed">
                  {date ?? t("wholeTable")}
                </Text>
              </>
            ),
            width: "40%",
          },
        ]}
      />
      {more}
    </Section>
  );
}

function Reach({ incident }: Props) {
  const { t } = useTranslation("quality");
  const { owners, dashboards, at_risk, at_risk_count } = incident;
  return (
    <Stack>
      <Section>
        <Facts
          facts={[
            [t("incident.opened"), <Time value={incident.opened_at} />],
            [t("incident.closed"), incident.closed_at && <Time value={incident.closed_at} />],
            [t("severity"), t(`severityChoice.${incident.severity}`)],
            [t("incident.tell"), owners.length > 0 && <Owners owners={owners} />],
          ]}
        />
      </Section>
      {dashboards.length > 0 && (
        <Section
          flush
          title={t("incident.dashboards")}
          actions={<Tag color="var(--warn)">{dashboards.length}</Tag>}
        >
          <DatasetList names={dashboards} />
        </Section>
      )}
      {at_risk.length > 0 && (
        <Section
          flush
          title={t("incident.atRisk")}
          hint={at_risk_count > at_risk.length && t("incident.first", { count: at_risk.length })}
          actions={<Tag color="var(--warn)">{at_risk_count}</Tag>}
        >
          <DatasetList names={at_risk} />
        </Section>
      )}
    </Stack>
  );
}
