import { DataList } from "@mantine/core";
import type { ReactNode } from "react";

/** Labels and their values. A fact without a value is left out. */
export function Facts({ facts, stacked }: { facts: [string, ReactNode][]; stacked?: boolean }) {
  return (
    <DataList orientation={stacked ? "vertical" : "horizontal"} gap="sm">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <DataList.Item key={label}>
            <DataList.ItemLabel>{label}</DataList.ItemLabel>
            <DataList.ItemValue style={{ overflowWrap: "anywhere" }}>{value}</DataList.ItemValue>
          </DataList.Item>
        ))}
    </DataList>
  );
}
