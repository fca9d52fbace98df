import { NativeSelect } from "@mantine/core";
import { useTranslation } from "react-i18next";

const PERIODS = [7, 30, 90, 365];

export function PeriodSelect({
  days,
  onChange,
}: {
  days: number;
  onChange: (days: number) => void;
}) {
  const { t } = useTranslation();
  return (
    <NativeSelect
      size="xs"
      aria-label={t("period")}
      value={days}
      data={[...new Set([...PERIODS, days])].map((count) => ({
        value: String(count),
        label: t("lastDays", { count }),
      }))}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
    />
  );
}
