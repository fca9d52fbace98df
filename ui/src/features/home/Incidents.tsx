import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { OctagonX } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { Sentence } from "@/components/Sentence";
import { Loaded } from "@/components/states";

import classes from "./home.module.css";

export function Incidents() {
  const { t } = useTranslation("home");
  const query = useQuery({
    queryKey: ["open incidents"],
    queryFn: () =>
      body(
        api.GET("/api/v1/quality/incidents", { params: { query: { state: "open", limit: 4 } } }),
      ),
  });
  return (
    <Section title={t("incidents")}>
      <Loaded query={query}>
        {({ incidents }) =>
          incidents.length ? (
            incidents.map(({ id, table, date, severity, failures, at_risk_count, dashboards }) => (
              <Link
                key={id}
                to="/quality/incidents/$id"
                params={{ id: String(id) }}
                className={classes.line}
              >
                <OctagonX
                  size={17}
                  color={severity === "error" ? "var(--bad)" : "var(--warn)"}
                  style={{ flex: "none" }}
                />
                <b>{table}</b>
                <small>{date}</small>
                <small className="option" style={{ flex: 1 }}>
                  <Sentence text={failures[0]?.message} />
                </small>
                <Group gap={6} wrap="nowrap">
                  {at_risk_count > 0 && (
                    <Tag color="var(--warn)">{t("atRisk", { count: at_risk_count })}</Tag>
                  )}
                  {dashboards.length > 0 && (
                    <Tag color="var(--bad)">{t("reaches", { count: dashboards.length })}</Tag>
                  )}
                </Group>
              </Link>
            ))
          ) : (
            <Text c="dimmed" size="sm">
              {t("noIncidents")}
            </Text>
          )
        }
      </Loaded>
    </Section>
  );
}
