import { Code, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Tag } from "@/components/labels";
import { Sentence } from "@/components/Sentence";

import classes from "./jobs.module.css";

const COLORS = {
  error: "var(--bad)",
  warning: "var(--warn)",
  note: "var(--muted)",
  mistake: "var(--bad)",
  schedule: "var(--warn)",
  structure: "var(--layer-dim)",
  tuning: "var(--accent)",
};

interface Props {
  remark: Schemas["Diagnostic"] | Schemas["LintFinding"];
  /** Its place, as a link or a button, and whatever else follows its title. */
  children: ReactNode;
}

/** A diagnostic or a lint finding, with the line that it is about. */
export function Remark({ remark, children }: Props) {
  const { t } = useTranslation(["jobs", "review"]);
  const isFinding = "rule" in remark;
  return (
    <div className={classes.item}>
      <Group gap="2px 8px">
        {isFinding ? (
          <Tag color={COLORS[remark.category]}>{t(`review:category.${remark.category}`)}</Tag>
        ) : (
          <Tag color={COLORS[remark.severity]}>{t(`severity.${remark.severity}`)}</Tag>
        )}
        <Text fw={600}>
          {isFinding ? t(`review:rule.${remark.rule}`) : t(`cause.${remark.cause}`)}
        </Text>
        {children}
      </Group>
      <Text my={4} size="sm" style={{ overflowWrap: "anywhere" }}>
        <Sentence text={remark.message} />
      </Text>
      {remark.excerpt && <Excerpt {...remark} />}
      {isFinding && (
        <Text mt={4} size="sm" c="dimmed">
          {t(`review:remedy.${remark.rule}`, { defaultValue: remark.remedy })}
        </Text>
      )}
    </div>
  );
}

function Excerpt({ excerpt, highlight }: Props["remark"]) {
  // The server counts bytes of UTF-8.
  const bytes = new TextEncoder().encode(excerpt);
  const part = (start: number, end?: number): string =>
    new TextDecoder().decode(bytes.subarray(start, end));
  const [start = 0, end = 0] = highlight ?? [];
  return (
    <Code block style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
      {part(0, start)}
      {end > start && <mark>{part(start, end)}</mark>}
      {part(end)}
    </Code>
  );
}
