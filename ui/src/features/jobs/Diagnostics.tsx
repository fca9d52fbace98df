import { Code, Group, Text } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { PlaceLink, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { Empty } from "@/components/states";
import { useShown } from "@/components/useShown";

import classes from "./jobs.module.css";

const COLORS = { error: "var(--bad)", warning: "var(--warn)", note: "var(--muted)" };

interface Props {
  job: Schemas["JobName"];
  diagnostics: Schemas["Diagnostic"][];
  revision?: number;
}

export function Diagnostics({ job, diagnostics, revision }: Props) {
  const { t } = useTranslation("jobs");
  const [shown, more] = useShown(diagnostics, 100);
  return (
    <Section flush>
      {!shown.length && <Empty icon={CircleCheck} title={t("clean")} hint={t("cleanHint")} />}
      {shown.map((diagnostic, index) => (
        <div key={index} className={classes.item}>
          <Group gap={8}>
            <Tag color={COLORS[diagnostic.severity]}>{t(`severity.${diagnostic.severity}`)}</Tag>
            <Text fw={600}>
              {t(`cause.${diagnostic.cause}`, { defaultValue: diagnostic.cause })}
            </Text>
            <PlaceLink job={job} place={diagnostic.place} revision={revision} />
          </Group>
          <Text my={4}>{diagnostic.message}</Text>
          {diagnostic.excerpt && <Excerpt {...diagnostic} />}
        </div>
      ))}
      {more}
    </Section>
  );
}

function Excerpt({ excerpt, highlight }: Schemas["Diagnostic"]) {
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
