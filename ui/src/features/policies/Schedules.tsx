import { Text, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";

import { Rows } from "./Rows";

type Schedule = Schemas["ValiditySchedule"];

/** A policy writes `2024/05/01 08:00:00`, and an input `2024-05-01T08:00`. */
const toInput = (time = ""): string => time.replaceAll("/", "-").replace(" ", "T");
const fromInput = (time: string): string =>
  time && `${time.replaceAll("-", "/").replace("T", " ")}:00`.slice(0, 19);

export function Schedules({
  schedules,
  onChange,
}: {
  schedules: Schedule[];
  onChange: (schedules: Schedule[]) => void;
}) {
  const { t } = useTranslation("policies");
  const blank: Schedule = { timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  return (
    <Rows
      title={t("validity")}
      hint={t("validityHint")}
      rows={schedules}
      blank={blank}
      onChange={onChange}
      inputs={(schedule, change) => (
        <>
          {(["startTime", "endTime"] as const).map((end) => (
            <TextInput
              key={end}
              flex={1}
              type="datetime-local"
              label={t(end)}
              value={toInput(schedule[end])}
              onChange={(event) => change({ [end]: fromInput(event.currentTarget.value) })}
            />
          ))}
          <TextInput
            flex={1}
            label={t("timeZone")}
            placeholder="UTC"
            value={schedule.timeZone ?? ""}
            onChange={(event) => change({ timeZone: event.currentTarget.value })}
          />
          {!!schedule.recurrences?.length && (
            <Text c="dimmed" size="xs" mb={10}>
              {t("recurs")}
            </Text>
          )}
        </>
      )}
    />
  );
}
