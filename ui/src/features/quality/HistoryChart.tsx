import { Text, Tooltip } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { HEALTH } from "@/components/health";

import { useMetricName } from "./parts";
import classes from "./quality.module.css";
import {
  boundsText,
  figuresOf,
  formatFigure,
  thresholdOf,
  timeline,
  type Result,
  type Rule,
} from "./rules";

const MAX_POINTS = 60;

interface Props {
  rule: Rule;
  /** The latest first. */
  results: Result[];
  metric?: string;
  height: number;
  chosen?: number;
  onChoose: (result: number) => void;
}

/** The metric that decides, or else the number of rows. */
export function mainMetric(rule: Rule, results: Result[]): string {
  const given = results.flatMap((result) => Object.keys(figuresOf(result)));
  return (
    [thresholdOf(rule)?.metric, "total"].find((name) => name && given.includes(name)) ??
    given[0] ??
    "total"
  );
}

/** Round values that span the figures and zero, from the lowest. */
function ticksFor(figures: number[]): number[] {
  const [low, high] = [Math.min(0, ...figures), Math.max(0, ...figures)];
  if (low === high) return [0, 1];
  const rough = (high - low) / 3;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const step = figures.every(Number.isInteger) ? Math.max(1, round) : round;
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.ceil(high / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/** A bar for each result, in the colour of its verdict, against the rule's threshold. */
export function HistoryChart({ rule, results, height, chosen, onChoose, ...props }: Props) {
  const { t, i18n } = useTranslation("quality");
  const metricName = useMetricName();
  const metric = props.metric ?? mainMetric(rule, results);
  const points = timeline(results)
    .slice(-MAX_POINTS)
    .map((result) => ({ result, value: figuresOf(result)[metric] }));
  if (!points.length)
    return (
      <Text c="dimmed" size="sm" ta="center" lh={`${height}px`}>
        {t("noResults")}
      </Text>
    );

  // Another tool may send only verdicts, and a check that could not run has no more.
  const hasFigures = points.some(({ value }) => value !== undefined);
  const threshold =
    hasFigures && thresholdOf(rule)?.metric === metric ? thresholdOf(rule) : undefined;
  const bounds = [threshold?.min, threshold?.max].filter((bound) => bound != null);
  const ticks = ticksFor([...points.flatMap(({ value }) => value ?? []), ...bounds]);
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const share = (length: number): string => `${(100 * length) / (high - low)}%`;
  const labelEvery = Math.ceil(points.length / 6);
  const when = ({ is_daily, date, time }: Result): string =>
    is_daily
      ? date.slice(5)
      : new Date(time).toLocaleString(i18n.language, {
          month: "numeric",
          day: "numeric",
          hour: "numeric",
          minute: "numeric",
          hour12: false,
        });

  return (
    <figure className={classes.chart}>
      <figcaption>
        {hasFigures ? metricName(metric) : t("onlyVerdicts")}
        {threshold && <span>{t("passesAt", { bounds: boundsText(threshold) })}</span>}
      </figcaption>
      <div className={classes.plot} style={{ height }}>
        {hasFigures &&
          ticks.map((tick) => (
            <div
              key={tick}
              className={classes.tick}
              style={{ bottom: share(tick - low) }}
              aria-hidden
            >
              <span>{formatFigure(metric, tick, true)}</span>
            </div>
          ))}
        {bounds.map((bound, index) => (
          <div key={index} className={classes.bound} style={{ bottom: share(bound - low) }} />
        ))}
        {points.map(({ result, value }, index) => {
          const figure = value === undefined ? "–" : formatFigure(metric, value);
          const verdict = t(`status.${result.status}`);
          const label = `${when(result)} · ${verdict} · ${figure}`;
          const note = hasFigures
            ? value !== undefined && formatFigure(metric, value, true)
            : verdict;
          return (
            <Tooltip key={result.id} label={label} openDelay={0}>
              <button
                type="button"
                aria-label={label}
                aria-current={result.id === chosen}
                style={{ color: HEALTH[result.status].color }}
                onClick={() => onChoose(result.id)}
              >
                <i
                  data-missing={(hasFigures && value === undefined) || undefined}
                  style={{
                    bottom: share(Math.min(0, value ?? 0) - low),
                    height: hasFigures ? share(Math.abs(value ?? 0)) : "100%",
                  }}
                >
                  {points.length <= (hasFigures ? 10 : 4) && note && <b>{note}</b>}
                </i>
                {(points.length - 1 - index) % labelEvery === 0 && <small>{when(result)}</small>}
              </button>
            </Tooltip>
          );
        })}
      </div>
    </figure>
  );
}
