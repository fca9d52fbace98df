import { CornerDownRight, ShieldAlert, ShieldCheck, Tag as TagIcon } from "lucide-react";
import { useCallback } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { Tag } from "@/components/labels";

type Badge = Schemas["TagBadge"];

/** Sensitive data is red where it can be read, and green where it is hidden. */
export function lookOf({ sensitive, form }: Pick<Badge, "sensitive" | "form">) {
  if (!sensitive) return { color: "var(--accent)", icon: TagIcon };
  return form === "raw"
    ? { color: "var(--bad)", icon: ShieldAlert }
    : { color: "var(--good)", icon: ShieldCheck };
}

export function useTagLabel(): (tag: Badge) => string {
  const { t } = useTranslation("tags");
  return useCallback(
    ({ name, sensitive, form, residual }) =>
      [name, sensitive && form !== "raw" && t(`form.${form}`), residual && t("residual")]
        .filter(Boolean)
        .join(" · "),
    [t],
  );
}

export function TagChip({ tag }: { tag: Badge }) {
  const { t } = useTranslation("tags");
  const label = useTagLabel();
  const { color, icon: Icon } = lookOf(tag);
  return (
    <Tag color={color} title={t(tag.inherited ? "inherited" : "setHere")}>
      {tag.inherited && <CornerDownRight size={11} />}
      <Icon size={11} />
      {label(tag)}
    </Tag>
  );
}
