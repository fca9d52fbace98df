import { Link } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { HEALTH } from "@/components/health";
import { DatasetLink, Tag } from "@/components/labels";
import { useShown } from "@/components/useShown";

import { en } from "./messages";
import classes from "./quality.module.css";

export function StatusTag({ status }: { status: Schemas["Health"] }) {
  const { t } = useTranslation("quality");
  const { icon: Icon, color } = HEALTH[status];
  return (
    <Tag color={color}>
      <Icon size={11} />
      {t(`status.${status}`)}
    </Tag>
  );
}

export const severityColor = (severity: Schemas["QualitySeverity"]): string =>
  severity === "error" ? "var(--bad)" : "var(--warn)";

export function RuleLink({ name, result }: { name: string; result?: number }) {
  return (
    <Link to="/quality/rules/$name" params={{ name }} search={{ result }} className="link">
      {name}
    </Link>
  );
}

/** Other tools' metrics, and those of columns, keep their own names. */
export function useMetricName(): (metric: string) => string {
  const { t } = useTranslation("quality");
  return (metric) =>
    Object.hasOwn(en.metrics, metric) ? t(`metrics.${metric as keyof typeof en.metrics}`) : metric;
}

interface BannerProps {
  icon: LucideIcon;
  color: string;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A page's answer, before its details. */
export function Banner({ icon: Icon, color, title, actions, children }: BannerProps) {
  return (
    <div className={classes.banner} style={{ "--tone": color } as React.CSSProperties}>
      <Icon size={26} strokeWidth={1.7} />
      <div>
        <b>{title}</b>
        <div>{children}</div>
      </div>
      {actions}
    </div>
  );
}

/** The first of many names, one a line. */
export function DatasetList({ names }: { names: string[] }) {
  const [shown, more] = useShown(names, 20);
  return (
    <>
      <ul className={classes.names}>
        {shown.map((name) => (
          <li key={name}>
            <DatasetLink name={name} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
