import { Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { RowButton } from "@/components/buttons";
import { Section } from "@/components/Page";

interface Props<Row> {
  title: string;
  hint: string;
  rows: Row[];
  blank: Row;
  onChange: (rows: Row[]) => void;
  inputs: (row: Row, change: (part: Partial<Row>) => void) => ReactNode;
}

/** A part of a policy that is a list, edited a row at a time. */
export function Rows<Row>({ title, hint, rows, blank, onChange, inputs }: Props<Row>) {
  const { t } = useTranslation();
  const add = (
    <RowButton label={t("add")} subject={title} onClick={() => onChange([...rows, blank])} />
  );
  return (
    <Section title={title} hint={hint} actions={add} flush>
      {rows.length > 0 && (
        <Stack px="md" pb="md" gap="xs">
          {rows.map((row, at) => (
            <Group key={at} align="end" gap="sm">
              {inputs(row, (part) =>
                onChange(rows.map((other, index) => (index === at ? { ...row, ...part } : other))),
              )}
              <RowButton
                mb={5}
                c="var(--bad)"
                label={t("remove")}
                subject={`${title} ${at + 1}`}
                onClick={() => onChange(rows.filter((_, index) => index !== at))}
              />
            </Group>
          ))}
        </Stack>
      )}
    </Section>
  );
}
