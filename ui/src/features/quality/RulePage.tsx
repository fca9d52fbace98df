import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { ListChecks, Lock, Pencil } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, named, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { Copy } from "@/components/Copy";
import { DetailHeader } from "@/components/DetailHeader";
import { DestroyButton } from "@/components/dialogs";
import { Facts } from "@/components/Facts";
import { Names, Owners, Time } from "@/components/labels";
import { PageBody, Section } from "@/components/Page";
import { PagedTable } from "@/components/paging";
import { Sentence } from "@/components/Sentence";
import { Expression } from "@/components/Sql";
import { Loaded } from "@/components/states";

import { HistoryChart, mainMetric } from "./HistoryChart";
import { StatusTag, useMetricName } from "./parts";
import classes from "./quality.module.css";
import { ruleQuery, useResults } from "./queries";
import { RuleDialog } from "./RuleDialog";
import { kindOf, SETTINGS, settingsOf, type Setting } from "./ruleForm";
import { boundsText, figuresOf, formatFigure, statusOf, thresholdOf, type Result } from "./rules";
import { RunButton } from "./RunButton";

const from = "/quality/rules/$name";
type Props = { stored: Schemas["StoredRule"] };

export function RulePage() {
  const { name } = useParams({ from });
  return (
    <Loaded query={useQuery(ruleQuery(name))}>
      {(stored) => <Details key={name} stored={stored} />}
    </Loaded>
  );
}

function Details({ stored }: Props) {
  const { t } = useTranslation("quality");
  const { name, rule } = stored;
  const search = useSearch({ from });
  const navigate = useNavigate({ from });
  const change = (changed: typeof search) =>
    void navigate({ search: { ...search, ...changed }, resetScroll: false });
  const metricName = useMetricName();
  const query = useResults(name);
  const results = query.data?.pages.flatMap((page) => page.results) ?? [];
  const metrics = [...new Set(results.flatMap((result) => Object.keys(figuresOf(result))))];
  const metric = metrics.find((name) => name === search.metric) ?? mainMetric(rule, results);
  const chosen = results.find(({ id }) => id === search.result) ?? stored.latest;
  return (
    <>
      <DetailHeader
        icon={<ListChecks size={20} color="var(--accent)" />}
        title={name}
        fullName={name}
        parent={
          <Link to="/quality/rules" className="link">
            {t("tab.rules")}
          </Link>
        }
        badges={<StatusTag status={statusOf(stored)} />}
        description={rule.description || t(`typeHint.${rule.check.type}`)}
        actions={<Actions stored={stored} metrics={metrics} />}
        tabs={
          <Link to={from} params={{ name }}>
            {t("results")}
          </Link>
        }
      />
      <PageBody>
        <div className="split">
          <Stack>
            <Section
              title={t("history")}
              actions={
                metrics.length > 1 && (
                  <NativeSelect
                    size="xs"
                    aria-label={t("metric")}
                    value={metric}
                    data={metrics.map((value) => ({ value, label: metricName(value) }))}
                    onChange={(event) => change({ metric: event.currentTarget.value })}
                  />
                )
              }
            >
              <Loaded query={query}>
                {() => (
                  <HistoryChart
                    rule={rule}
                    results={results}
                    metric={metric}
                    height={170}
                    chosen={chosen?.id}
                    onChoose={(result) => change({ result })}
                  />
                )}
              </Loaded>
            </Section>
            {chosen && <Outcome result={chosen} />}
            {results.length > 0 && (
              <Section flush title={t("results")}>
                <PagedTable
                  query={query}
                  rows={(page) => page.results}
                  fields={[
                    {
                      title: t("day"),
                      cell: ({ id, date }) => (
                        <Link
                          to={from}
                          params={{ name }}
                          search={{ ...search, result: id }}
                          className="link"
                        >
                          {date}
                        </Link>
                      ),
                      width: 130,
                    },
                    { title: t("result"), cell: ({ status }) => <StatusTag status={status} /> },
                    { title: t("finding"), cell: ({ message }) => <Sentence text={message} /> },
                    { title: t("time"), cell: ({ time }) => <Time value={time} />, width: 190 },
                  ]}
                  empty={null}
                />
              </Section>
            )}
          </Stack>
          <Definition stored={stored} />
        </div>
      </PageBody>
    </>
  );
}

function Actions({ stored: { name, rule }, metrics }: Props & { metrics: string[] }) {
  const { t } = useTranslation(["quality", "common"]);
  const navigate = useNavigate();
  const [isEditing, setEditing] = useState(false);
  if (!useCan()("edit")) return null;

  async function destroy(): Promise<void> {
    await body(api.DELETE("/api/v1/quality/rules/{name}", named(name)));
    await navigate({ to: "/quality/rules" });
  }

  return (
    <Group gap="xs" wrap="nowrap">
      <DestroyButton
        label={t("common:delete")}
        subject={name}
        warning={t("deleteWarning")}
        destroy={destroy}
      />
      {rule.check.type !== "external" && <RunButton rules={[name]} />}
      <Button leftSection={<Pencil size={14} />} onClick={() => setEditing(true)}>
        {t("common:edit")}
      </Button>
      {isEditing && <RuleDialog rule={rule} metrics={metrics} onClose={() => setEditing(false)} />}
    </Group>
  );
}

function Outcome({ result }: { result: Result }) {
  const { t } = useTranslation("quality");
  const metricName = useMetricName();
  return (
    <Section
      title={t("resultFor", { date: result.date })}
      hint={<Sentence text={result.message} />}
      actions={<StatusTag status={result.status} />}
    >
      <Stack gap="sm">
        <dl className={classes.figures}>
          {Object.entries(figuresOf(result)).map(([metric, value]) => (
            <div key={metric}>
              <dt title={metric}>{metricName(metric)}</dt>
              <dd>{formatFigure(metric, value)}</dd>
            </div>
          ))}
        </dl>
        {result.detail && <div className="mono">{result.detail}</div>}
        {result.is_withheld && (
          <Text size="xs" c="dimmed">
            <Lock size={11} /> {t("withheld")}
          </Text>
        )}
        {result.failing_rows && (
          <div>
            <Group gap={4} mb={4}>
              <Text size="xs" c="dimmed">
                {t("failingRows")}
              </Text>
              <Copy value={result.failing_rows} />
            </Group>
            <Expression text={result.failing_rows} />
          </div>
        )}
      </Stack>
    </Section>
  );
}

function Definition({ stored: { rule, author, set } }: Props) {
  const { t } = useTranslation("quality");
  const metricName = useMetricName();
  const { schedule, check } = rule;
  const threshold = thresholdOf(rule);
  const choosesItsRows = check.type === "sql" || check.type === "external";

  function shown(setting: Setting) {
    const value = settingsOf(rule)[setting];
    if (value == null || value === false) return null;
    if (Array.isArray(value)) return value.length > 0 && <Names names={value.map(String)} />;
    if (value === true) return t("yes");
    if (setting === "reference" && "reference" in check) {
      const { table, columns, partition } = check.reference;
      return (
        <>
          {table} <Names names={columns ?? []} />
          {partition && <Expression text={partition} />}
        </>
      );
    }
    if (typeof value === "object")
      return <Names names={Object.entries(value).map((pair) => pair.join(": "))} />;
    if (kindOf(setting) === "choice") return t(`choice.${value as Schemas["QualityTimeFormat"]}`);
    return kindOf(setting) === "sql" ? (
      <Expression text={String(value)} />
    ) : (
      <span className="mono">{String(value)}</span>
    );
  }

  const triggers = [
    rule.on_write && check.type !== "external" && t("onWrite"),
    schedule?.daily_at && t("dailyAt", { time: schedule.daily_at.slice(0, 5) }),
    schedule?.every_minutes && t("everyMinutes", { count: schedule.every_minutes }),
  ].filter(Boolean);
  return (
    <Section title={t("definition")}>
      <Facts
        facts={[
          [
            t("table"),
            <Link to="/assets/$name/quality" params={{ name: rule.table }} className="link">
              {rule.table}
            </Link>,
          ],
          [
            t("partition"),
            rule.partition ? (
              <Expression text={rule.partition} />
            ) : (
              !choosesItsRows && t("wholeTable")
            ),
          ],
          [t("check"), t(`type.${check.type}`)],
          ...SETTINGS[check.type].map((setting): [string, React.ReactNode] => [
            t(`setting.${setting}`),
            shown(setting),
          ]),
          [
            t("editor.verdict"),
            threshold && `${metricName(threshold.metric)} ${boundsText(threshold)}`,
          ],
          [t("allowEmpty"), rule.allow_empty && t("yes")],
          [t("severity"), t(`severityChoice.${rule.severity ?? "error"}`)],
          [
            t("editor.when"),
            triggers.length > 0 && triggers.map((text, index) => <div key={index}>{text}</div>),
          ],
          [t("timeZone"), rule.time_zone],
          [t("connection.one"), rule.connection],
          [t("owner"), rule.owner && <Owners owners={[rule.owner]} />],
          [t("author"), author],
          [t("set"), set],
        ]}
      />
    </Section>
  );
}
