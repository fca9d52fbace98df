import { Group } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { HEALTH } from "@/components/health";
import { Tag } from "@/components/labels";

export function Tally({ run: { passed, failed, errors } }: { run: Schemas["QualityRun"] }) {
  const { t } = useTranslation("quality");
  const counts = [
    ["failed", failed],
    ["error", errors],
    ["passed", passed],
  ] as const;
  return (
    <Group gap={4}>
      {counts.map(
        ([status, count]) =>
          count > 0 && (
            <Tag key={status} color={HEALTH[status].color}>
              {t(`tally.${status}`, { count })}
            </Tag>
          ),
      )}
    </Group>
  );
}
