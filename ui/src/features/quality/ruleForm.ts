// What the editor asks for each type of check, and how its answers become a rule.
import type { CheckType, Rule } from "./rules";

const KINDS = {
  columns: "columns",
  key: "columns",
  column: "column",
  begin: "column",
  start: "column",
  end: "column",
  condition: "sql",
  bad: "sql",
  query: "sql",
  regex: "regex",
  min: "bound",
  max: "bound",
  values: "values",
  max_seconds: "number",
  days: "number",
  format: "choice",
  holds: "choice",
  end_is_exclusive: "flag",
  daily: "flag",
  reference: "reference",
  types: "types",
} as const;

export type Setting = keyof typeof KINDS;
export const kindOf = (setting: Setting) => KINDS[setting];

export const SETTINGS: Record<CheckType, Setting[]> = {
  completeness: ["columns", "condition"],
  uniqueness: ["columns"],
  range: ["column", "min", "max"],
  pattern: ["column", "regex"],
  allowed_values: ["column", "values"],
  schema: ["types"],
  masked: ["column", "holds"],
  accuracy: ["columns", "reference"],
  references: ["columns", "reference"],
  row_count: ["days"],
  freshness: ["column", "format"],
  timeliness: ["begin", "end", "max_seconds", "format"],
  drift: ["column", "format"],
  zipper: ["key", "start", "end", "format", "end_is_exclusive"],
  profiling: ["columns"],
  sql: ["query", "bad", "columns"],
  external: ["columns", "daily"],
};

/** Reads an input by its name. */
type Answers = (name: string) => string;

const listOf = (typed: string) => (typed ? typed.split("\n") : []);
const textOf = (typed: string) => typed.trim() || undefined;
const numberOf = (typed: string) => (typed.trim() ? Number(typed) : undefined);

/** Digits are a number, unless the column holds text or the rule had them as text. */
function scalarOf(typed: string, before: unknown, isText: boolean): string | number {
  const kept = [before].flat().find((old) => String(old) === typed);
  if (typeof kept === "string" || typeof kept === "number") return kept;
  const isExact = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(typed);
  return isExact && !isText ? Number(typed) : typed;
}

function readSetting(name: Setting, value: Answers, before: unknown, isText: boolean): unknown {
  const typed = value(`check.${name}`);
  switch (kindOf(name)) {
    case "columns":
      return listOf(typed);
    case "number":
      return numberOf(typed);
    case "flag":
      return !!typed;
    case "regex":
      return typed;
    case "bound":
      return textOf(typed) && scalarOf(typed.trim(), before, false);
    case "values":
      return listOf(typed).map((item) => scalarOf(item, before, isText));
    case "types":
      return Object.fromEntries(listOf(typed).map((column) => [column, value(`type.${column}`)]));
    case "reference":
      return {
        table: value("reference.table").trim(),
        columns: listOf(value("reference.columns")),
        partition: textOf(value("reference.partition")),
      };
    default:
      return textOf(typed);
  }
}

export const settingsOf = (rule?: Rule): Partial<Record<Setting, unknown>> => ({ ...rule?.check });

/** The server judges whether the settings make sense, and its refusal is shown. */
export function readRule(value: Answers, before: Rule | undefined, textColumns: string[]): Rule {
  const type = value("type") as CheckType;
  const isText = textColumns.includes(value("check.column").trim());
  const settings = SETTINGS[type].map((name) => [
    name,
    readSetting(name, value, settingsOf(before)[name], isText),
  ]);
  const [min, max] = [numberOf(value("min")), numberOf(value("max"))];
  const when = {
    daily_at: textOf(value("daily_at")),
    every_minutes: numberOf(value("every_minutes")),
  };
  return {
    name: before?.name ?? value("name").trim(),
    table: value("table").trim(),
    partition: textOf(value("partition")),
    check: { type, ...Object.fromEntries(settings) },
    threshold:
      (min ?? max) === undefined ? undefined : { metric: value("metric").trim(), min, max },
    severity: value("severity") as Rule["severity"],
    allow_empty: !!value("allow_empty"),
    on_write: !!value("on_write"),
    schedule:
      (when.daily_at ?? when.every_minutes) === undefined
        ? undefined
        : { ...when, days_back: numberOf(value("days_back")) },
    time_zone: textOf(value("time_zone")),
    connection: textOf(value("connection")),
    owner: textOf(value("owner")),
    description: textOf(value("description")),
  };
}
