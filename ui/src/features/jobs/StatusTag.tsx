import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Tag } from "@/components/labels";

export const STATUSES = ["complete", "partial", "opaque", "failed"] as const;
export const STATUS_COLORS = {
  complete: "var(--good)",
  partial: "var(--warn)",
  opaque: "var(--layer-dim)",
  failed: "var(--bad)",
};

export const RUN_COLORS = {
  running: "var(--accent)",
  succeeded: "var(--good)",
  killed: "var(--warn)",
  failed: "var(--bad)",
};

export function StatusTag({ status }: { status: Schemas["JobStatus"] }) {
  const { t } = useTranslation("jobs");
  return <Tag color={STATUS_COLORS[status]}>{t(`status.${status}`)}</Tag>;
}
