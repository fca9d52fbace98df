import { Button } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

/** The start of a long list, and a button that shows more of it. */
export function useShown<Item>(items: Item[], step: number): [Item[], ReactNode] {
  const { t } = useTranslation();
  const [count, setCount] = useState(step);
  const more = items.length > count && (
    <Button variant="subtle" size="xs" fullWidth radius={0} onClick={() => setCount(count * 2)}>
      {t("loadMore")} ({t("number", { count: items.length - count })})
    </Button>
  );
  return [items.slice(0, count), more];
}
