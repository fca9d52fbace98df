import type { Schemas } from "@/api/client";

export type Rule = Schemas["QualityRule"];
export type CheckType = Rule["check"]["type"];
export type Result = Schemas["QualityResult"];

/** The worst first. */
export const STATUSES = ["failed", "error", "not_run", "passed"] as const;

export const statusOf = ({ latest }: Schemas["StoredRule"]) => latest?.status ?? "not_run";

export const worstFirst = (rules: Schemas["StoredRule"][]) =>
  rules.toSorted((a, b) => STATUSES.indexOf(statusOf(a)) - STATUSES.indexOf(statusOf(b)));

/** The threshold that the server applies to a rule without its own. */
export function defaultThreshold(type: CheckType): Schemas["QualityThreshold"] | undefined {
  if (type === "profiling") return undefined;
  if (type === "row_count") return { metric: "change", max: 0.5 };
  if (type === "freshness") return { metric: "age_minutes", max: 1440 };
  return { metric: "failed", max: 0 };
}

export const thresholdOf = (rule: Rule) => rule.threshold ?? defaultThreshold(rule.check.type);

export function columnsOf({ check }: Rule): string[] {
  if ("column" in check) return [check.column];
  if (check.type === "schema") return Object.keys(check.types);
  if (check.type === "timeliness") return [check.begin, check.end];
  if (check.type === "zipper") return [...check.key, check.start, check.end];
  return ("columns" in check && check.columns) || [];
}

export const figuresOf = (result: Result) => ({ ...result.metrics, ...result.values });

/** Oldest first. Where a day was checked again, its last result stands. */
export function timeline(latestFirst: Result[]): Result[] {
  const when = (result: Result): string => (result.is_daily ? result.date : result.time);
  const standing = new Map(latestFirst.toReversed().map((result) => [when(result), result]));
  return [...standing.values()].sort((a, b) => when(a).localeCompare(when(b)));
}

const SHARES = ["failed_share", "matched_fraction", "change"];

export function formatFigure(metric: string, value: number, compact = false): string {
  return value.toLocaleString("en", {
    style: SHARES.includes(metric) ? "percent" : "decimal",
    notation: compact ? "compact" : "standard",
    maximumFractionDigits: 2,
    // A small share must not read as none.
    maximumSignificantDigits: 2,
    roundingPriority: "morePrecision",
  });
}

export function boundsText({ metric, min, max }: Schemas["QualityThreshold"]): string {
  const [low, high] = [min, max].map((bound) => bound != null && formatFigure(metric, bound));
  return low && high ? `${low} – ${high}` : low ? `≥ ${low}` : `≤ ${high}`;
}
