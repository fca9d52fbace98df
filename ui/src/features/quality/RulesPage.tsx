import { Group, Text } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ListChecks } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { FilterInput } from "@/components/FilterInput";
import { HEALTH } from "@/components/health";
import { DatasetLink, Tag } from "@/components/labels";
import { matches } from "@/components/matches";
import { DataTable, Section, type Field } from "@/components/Page";
import { Sentence } from "@/components/Sentence";
import { Empty, Loaded, LoadMore } from "@/components/states";
import { useShown } from "@/components/useShown";

import { RuleLink, StatusTag } from "./parts";
import classes from "./quality.module.css";
import { QualityFrame } from "./QualityFrame";
import { useRules } from "./queries";
import { NewRuleButton } from "./RuleDialog";
import { columnsOf, STATUSES, statusOf, worstFirst } from "./rules";
import { RunButton } from "./RunButton";

const from = "/quality/rules";

export function RulesPage() {
  const { t } = useTranslation(["quality", "common"]);
  const { q, status } = useSearch({ from });
  const navigate = useNavigate({ from });
  const query = useRules();
  const all = query.data?.pages.flatMap((page) => page.rules) ?? [];
  const found = all.filter(({ rule }) =>
    matches(
      q ?? "",
      rule.name,
      rule.table,
      rule.description,
      rule.owner,
      t(`type.${rule.check.type}`),
      ...columnsOf(rule),
    ),
  );
  const [shown, more] = useShown(
    worstFirst(found.filter((rule) => !status || statusOf(rule) === status)),
    100,
  );
  const remark = (text?: string | null) => (
    <Text size="xs" c="dimmed" lineClamp={2}>
      {text}
    </Text>
  );
  const fields: Field<Schemas["StoredRule"]>[] = [
    { title: t("result"), cell: (rule) => <StatusTag status={statusOf(rule)} />, width: 110 },
    {
      title: t("rule"),
      cell: ({ rule }) => (
        <>
          <RuleLink name={rule.name} />
          {remark(rule.description)}
        </>
      ),
    },
    {
      title: t("table"),
      cell: ({ rule }) => (
        <>
          <DatasetLink name={rule.table} />
          {remark(columnsOf(rule).join(", "))}
        </>
      ),
    },
    {
      title: t("check"),
      cell: ({ rule }) => (
        <>
          {t(`type.${rule.check.type}`)}{" "}
          {rule.severity === "warning" && <Tag>{t("level.warning")}</Tag>}
        </>
      ),
    },
    {
      title: t("latest"),
      cell: ({ latest }) => (
        <>
          <Sentence text={latest?.message} />
          {remark(latest?.date)}
        </>
      ),
      width: "28%",
    },
  ];

  return (
    <QualityFrame
      tab="rules"
      actions={
        <Group gap="xs">
          {all.length > 0 && <RunButton />}
          <NewRuleButton />
        </Group>
      }
    >
      {all.length > 0 && (
        <div className="tiles">
          {STATUSES.map((name) => {
            const { icon: Icon, color } = HEALTH[name];
            const count = found.filter((rule) => statusOf(rule) === name).length;
            return (
              <button
                key={name}
                type="button"
                className={classes.count}
                aria-pressed={name === status}
                onClick={() =>
                  void navigate({ search: { q, status: name === status ? undefined : name } })
                }
              >
                <Icon size={22} strokeWidth={1.7} color={count ? color : "var(--edge)"} />
                <b>
                  {t("common:number", { count })}
                  {query.hasNextPage && "+"}
                </b>
                {t(`status.${name}`)}
              </button>
            );
          })}
        </div>
      )}
      <Section
        flush
        title={t("tab.rules")}
        hint={query.hasNextPage && t("firstRules", { count: all.length })}
        actions={
          <FilterInput
            label={t("filterRules")}
            value={q}
            onChange={(q) => void navigate({ search: { q, status }, replace: true })}
          />
        }
      >
        <Loaded query={query}>
          {() =>
            shown.length ? (
              <DataTable rows={shown} fields={fields} />
            ) : all.length ? (
              <Empty title={t("noMatch")} hint={t("noMatchHint")} />
            ) : (
              <Empty icon={ListChecks} title={t("noRules")} hint={t("noRulesHint")} />
            )
          }
        </Loaded>
        {more || <LoadMore query={query} />}
      </Section>
    </QualityFrame>
  );
}
