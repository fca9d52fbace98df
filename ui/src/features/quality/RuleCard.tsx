import { Group, Paper, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { useSentence } from "@/components/Sentence";
import { Loaded } from "@/components/states";

import { HistoryChart } from "./HistoryChart";
import { RuleLink, StatusTag } from "./parts";
import classes from "./quality.module.css";
import { useResults } from "./queries";
import { columnsOf, statusOf } from "./rules";

/** A rule with its recent results. */
export function RuleCard({ stored }: { stored: Schemas["StoredRule"] }) {
  const { t } = useTranslation("quality");
  const { name, rule, latest } = stored;
  const navigate = useNavigate();
  const say = useSentence();
  const open = (result: number) =>
    void navigate({ to: "/quality/rules/$name", params: { name }, search: { result } });
  return (
    <Paper component="section" withBorder p="md" className={classes.card}>
      <Group justify="space-between" wrap="nowrap" fw={600}>
        <RuleLink name={name} />
        <StatusTag status={statusOf(stored)} />
      </Group>
      <Text size="xs" c="dimmed" truncate mb="sm">
        {[t(`type.${rule.check.type}`), columnsOf(rule).join(", "), latest && say(latest.message)]
          .filter(Boolean)
          .join(" · ")}
      </Text>
      <Loaded query={useResults(name)}>
        {({ pages }) => (
          <HistoryChart
            rule={rule}
            results={pages[0]?.results.slice(0, 14) ?? []}
            height={96}
            onChoose={open}
          />
        )}
      </Loaded>
    </Paper>
  );
}
