import { Autocomplete, Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { api, body, named } from "@/api/client";
import { useCan } from "@/api/permissions";
import { AddButton } from "@/components/buttons";
import { Dialog } from "@/components/dialogs";
import { Form, NameInput } from "@/components/Form";

import { CheckInputs } from "./CheckInputs";
import { MONO, TableInput, useColumns } from "./inputs";
import classes from "./quality.module.css";
import { connectionsQuery } from "./queries";
import { readRule, SETTINGS, settingsOf } from "./ruleForm";
import { boundsText, defaultThreshold, type CheckType, type Rule } from "./rules";

interface Props {
  rule?: Rule;
  /** What a new rule begins with. */
  table?: string;
  columns?: string[];
  /** The metrics that the rule has given. */
  metrics?: string[];
  onClose: () => void;
}

export function NewRuleButton({ table }: { table?: string }) {
  const { t } = useTranslation("quality");
  const [isOpen, setOpen] = useState(false);
  if (!useCan()("edit")) return null;
  return (
    <>
      <AddButton label={t("editor.new")} onClick={() => setOpen(true)} />
      {isOpen && <RuleDialog table={table} onClose={() => setOpen(false)} />}
    </>
  );
}

export function RuleDialog({ rule, columns, metrics, onClose, ...props }: Props) {
  const { t } = useTranslation(["quality", "common"]);
  const navigate = useNavigate();
  const [table, setTable] = useState(rule?.table ?? props.table ?? "");
  const [type, setType] = useState<CheckType>(rule?.check.type ?? "completeness");
  const known = useColumns(table);
  const initial = rule ? settingsOf(rule) : { columns, column: columns?.[0] };

  async function save(value: (name: string) => string): Promise<void> {
    const textColumns = known.filter((column) => /char|string|text/i.test(column.data_type));
    const saved = readRule(
      value,
      rule,
      textColumns.map(({ name }) => name),
    );
    const { name } = saved;
    if (!rule && (await api.GET("/api/v1/quality/rules/{name}", named(name))).response.ok)
      throw new Error(t("taken", { name }));
    await body(api.PUT("/api/v1/quality/rules/{name}", { ...named(name), body: saved }));
    onClose();
    if (!rule) await navigate({ to: "/quality/rules/$name", params: { name } });
  }

  return (
    <Dialog
      title={rule ? `${t("common:edit")} ${rule.name}` : t("editor.new")}
      size="1040px"
      onClose={onClose}
    >
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        <div className={classes.editor}>
          <Part title={t("editor.what")}>
            {!rule && (
              <div className={classes.wide}>
                <NameInput />
              </div>
            )}
            <TextInput
              name="description"
              label={t("common:field.comment")}
              className={classes.wide}
              defaultValue={rule?.description ?? ""}
            />
            <TableInput
              name="table"
              label={t("table")}
              className={classes.wide}
              value={table}
              onChange={setTable}
            />
            <TextInput
              name="partition"
              label={t("partition")}
              description={t("editor.partitionHint", { example: "dt = '${date}'" })}
              className={classes.wide}
              styles={MONO}
              defaultValue={rule?.partition ?? ""}
            />
            <NativeSelect
              name="type"
              label={t("check")}
              description={t(`typeHint.${type}`)}
              inputWrapperOrder={["label", "input", "description"]}
              className={classes.wide}
              data={(Object.keys(SETTINGS) as CheckType[]).map((value) => ({
                value,
                label: t(`type.${value}`),
              }))}
              value={type}
              onChange={(event) => setType(event.currentTarget.value as CheckType)}
            />
            {SETTINGS[type].map((setting) => (
              <CheckInputs
                key={setting}
                setting={setting}
                table={table}
                initial={initial[setting as keyof typeof initial]}
              />
            ))}
          </Part>
          <div>
            <Verdict type={type} rule={rule} metrics={metrics} />
            <Timing rule={rule} />
          </div>
        </div>
      </Form>
    </Dialog>
  );
}

function Part({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  return (
    <fieldset className={classes.part}>
      <legend>{title}</legend>
      {hint && <p className={classes.wide}>{hint}</p>}
      {children}
    </fieldset>
  );
}

function Verdict({ type, rule, metrics }: Pick<Props, "rule" | "metrics"> & { type: CheckType }) {
  const { t } = useTranslation(["quality", "common"]);
  const usual = defaultThreshold(type);
  const isSame = rule?.check.type === type;
  const own = isSame ? rule.threshold : undefined;
  const offered = [
    usual?.metric ?? "total",
    "total",
    ...(usual?.metric === "failed" ? ["failed_share"] : []),
    ...((isSame && metrics) || []),
  ];
  const bound = { type: "number", step: "any" };
  return (
    <Part
      title={t("editor.verdict")}
      hint={
        usual
          ? t("editor.usual", { bounds: `${usual.metric} ${boundsText(usual)}` })
          : t("editor.noUsual")
      }
    >
      <div key={type} className={classes.bounds}>
        <Autocomplete
          name="metric"
          label={t("metric")}
          required
          withAsterisk={false}
          data={[...new Set(offered)]}
          filter={({ options }) => options}
          defaultValue={own?.metric ?? offered[0]}
        />
        <TextInput
          name="min"
          label={t("editor.atLeast")}
          {...bound}
          defaultValue={own?.min ?? ""}
        />
        <TextInput name="max" label={t("editor.atMost")} {...bound} defaultValue={own?.max ?? ""} />
      </div>
      <NativeSelect
        name="severity"
        label={t("severity")}
        defaultValue={rule?.severity}
        data={(["error", "warning"] as const).map((value) => ({
          value,
          label: t(`severityChoice.${value}`),
        }))}
      />
      <TextInput name="owner" label={t("owner")} defaultValue={rule?.owner ?? ""} />
      <Checkbox
        name="allow_empty"
        label={t("allowEmpty")}
        className={classes.wide}
        defaultChecked={rule?.allow_empty}
      />
    </Part>
  );
}

function Timing({ rule }: Pick<Props, "rule">) {
  const { t } = useTranslation("quality");
  const schedule = rule?.schedule;
  const [kind, setKind] = useState(!schedule ? "none" : schedule.daily_at ? "daily" : "interval");
  const connections = useQuery(connectionsQuery).data?.connections ?? [];
  return (
    <Part title={t("editor.when")}>
      <Checkbox
        name="on_write"
        label={t("onWrite")}
        className={classes.wide}
        defaultChecked={rule?.on_write ?? true}
      />
      <div className={classes.bounds}>
        <NativeSelect
          label={t("schedule")}
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value)}
          data={(["none", "daily", "interval"] as const).map((value) => ({
            value,
            label: t(`scheduleChoice.${value}`),
          }))}
        />
        {kind === "daily" && (
          <TextInput
            name="daily_at"
            label={t("editor.at")}
            type="time"
            required
            defaultValue={schedule?.daily_at ?? "03:30"}
          />
        )}
        {kind === "interval" && (
          <TextInput
            name="every_minutes"
            label={t("editor.minutes")}
            type="number"
            min={1}
            required
            defaultValue={schedule?.every_minutes ?? 60}
          />
        )}
        {kind !== "none" && (
          <TextInput
            name="days_back"
            label={t("editor.daysBack")}
            type="number"
            min={0}
            defaultValue={schedule?.days_back ?? 1}
          />
        )}
      </div>
      <Autocomplete
        name="time_zone"
        label={t("timeZone")}
        placeholder={t("editor.serverZone")}
        data={Intl.supportedValuesOf("timeZone")}
        limit={20}
        defaultValue={rule?.time_zone ?? ""}
      />
      <Autocomplete
        name="connection"
        label={t("connection.one")}
        placeholder={t("editor.sourceConnection")}
        data={connections.map(({ name }) => name)}
        defaultValue={rule?.connection ?? ""}
      />
    </Part>
  );
}
