import { SegmentedControl, Title } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { Section } from "@/components/Page";
import { usePages } from "@/components/paging";
import { Empty, Loaded, LoadMore } from "@/components/states";

import { IncidentCard } from "./IncidentCard";
import classes from "./quality.module.css";
import { QualityFrame } from "./QualityFrame";
import { ruleQuery } from "./queries";
import { RuleCard } from "./RuleCard";

const from = "/quality/incidents";
const STATES = ["open", "resolved", "dismissed", "all"] as const;

export function IncidentsPage() {
  const { t } = useTranslation("quality");
  const shown = useSearch({ from }).state ?? "open";
  const navigate = useNavigate({ from });
  const state = shown === "all" ? undefined : shown;
  const query = usePages<Schemas["IncidentList"]>(["incidents", state], (before) =>
    body(api.GET("/api/v1/quality/incidents", { params: { query: { state, before, limit: 30 } } })),
  );
  const incidents = query.data?.pages.flatMap((page) => page.incidents) ?? [];
  return (
    <QualityFrame tab="incidents">
      <SegmentedControl
        size="xs"
        w="fit-content"
        value={shown}
        data={STATES.map((value) => ({ value, label: t(`state.${value}`) }))}
        onChange={(state) =>
          void navigate({ search: { state: state === "open" ? undefined : state } })
        }
      />
      <Loaded query={query}>
        {() =>
          incidents.length ? (
            incidents.map((incident) => <IncidentCard key={incident.id} incident={incident} />)
          ) : (
            <Section>
              <Empty
                icon={CircleCheck}
                title={t(shown === "open" ? "incident.noneOpen" : "incident.none")}
                hint={t("incident.noneHint")}
              />
            </Section>
          )
        }
      </Loaded>
      <LoadMore query={query} />
      {state === "open" && <FailingRules incidents={incidents} />}
    </QualityFrame>
  );
}

/** How the checks behind the latest incidents have gone: a sudden break, or a slow drift. */
function FailingRules({ incidents }: { incidents: Schemas["Incident"][] }) {
  const { t } = useTranslation("quality");
  const names = new Set(incidents.flatMap(({ failures }) => failures.map(({ rule }) => rule)));
  const rules = useQueries({ queries: [...names].slice(0, 6).map(ruleQuery) }).flatMap(
    ({ data }) => data ?? [],
  );
  if (!rules.length) return null;
  return (
    <>
      <Title order={2} size={14} mt="xs">
        {t("incident.trends")}
      </Title>
      <div className={classes.cards}>
        {rules.map((stored) => (
          <RuleCard key={stored.name} stored={stored} />
        ))}
      </div>
    </>
  );
}
