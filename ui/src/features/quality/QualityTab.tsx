import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { useTranslation } from "react-i18next";

import { HEALTH, useHealth } from "@/components/health";
import { Names } from "@/components/labels";
import { PageBody, Section } from "@/components/Page";
import { Empty, Loaded, LoadMore, Refusal } from "@/components/states";
import { useShown } from "@/components/useShown";
import { useAsset } from "@/features/asset/useAsset";

import { IncidentCard } from "./IncidentCard";
import { Banner } from "./parts";
import classes from "./quality.module.css";
import { incidentQuery, useRules } from "./queries";
import { RuleCard } from "./RuleCard";
import { NewRuleButton } from "./RuleDialog";
import { worstFirst } from "./rules";
import { RunButton } from "./RunButton";

export function QualityTab() {
  const { t } = useTranslation("quality");
  const { name } = useAsset();
  const query = useRules(name);
  const { data, error } = useHealth([name]);
  const health = data?.assets.find((asset) => asset.name === name);
  const rules = worstFirst(query.data?.pages.flatMap((page) => page.rules) ?? []);
  const [shown, more] = useShown(rules, 12);
  const actions = (
    <Group gap="xs" justify="center">
      {rules.length > 0 && <RunButton tables={[name]} />}
      <NewRuleButton table={name} />
    </Group>
  );
  return (
    <PageBody>
      <Refusal error={error} />
      {health && (
        <Banner
          {...HEALTH[health.status]}
          title={t(`health.${health.status}`)}
          actions={rules.length > 0 && actions}
        >
          {health.rows
            ? t("everyColumn")
            : health.columns.length > 0 && (
                <>
                  {t("badColumns")} <Names names={health.columns} />
                </>
              )}
        </Banner>
      )}
      {health?.incidents.slice(0, 5).map((id) => (
        <Incident key={id} id={id} />
      ))}
      {health && health.incidents.length > 5 && (
        <Text c="dimmed">{t("more", { count: health.incidents.length - 5 })}</Text>
      )}
      <Loaded query={query}>
        {() =>
          rules.length ? (
            <div className={classes.cards}>
              {shown.map((stored) => (
                <RuleCard key={stored.name} stored={stored} />
              ))}
            </div>
          ) : (
            <Section>
              <Empty icon={ListChecks} title={t("noRulesHere")} hint={t("noRulesHint")}>
                {actions}
              </Empty>
            </Section>
          )
        }
      </Loaded>
      {more || <LoadMore query={query} />}
    </PageBody>
  );
}

function Incident({ id }: { id: number }) {
  const { data } = useQuery(incidentQuery(id));
  return data && <IncidentCard incident={data} />;
}
