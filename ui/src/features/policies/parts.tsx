import { Group, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { Tag } from "@/components/labels";

import { MASKS } from "./shape";

export function PolicyLink({ policy }: { policy?: Schemas["PolicyName"] | null }) {
  const { t } = useTranslation("policies");
  const can = useCan();
  if (!policy)
    return (
      <Text c="dimmed" size="sm" span>
        {t("noPolicy")}
      </Text>
    );
  return can("inspect") ? (
    <Link to="/policies/$id" params={{ id: String(policy.id) }} className="link">
      {policy.name}
    </Link>
  ) : (
    policy.name
  );
}

export function UserName({ name }: { name: string }) {
  const { t } = useTranslation("policies");
  return name === "(anybody else)" ? <i>{t("anybodyElse")}</i> : <b>{name}</b>;
}

export function useMaskName(): (kind: string) => string {
  const { t } = useTranslation("policies");
  return (kind) => {
    const known = MASKS.find((mask) => mask === kind.replace("hive:", ""));
    return known ? t(`masks.${known}`) : kind;
  };
}

/** What an allowed reader sees. */
export function Sees({ mask, row_filter }: Pick<Schemas["DataReader"], "mask" | "row_filter">) {
  const { t } = useTranslation("policies");
  const maskName = useMaskName();
  return (
    <Group gap={6}>
      {!mask && !row_filter && <Tag>{t("unrestricted")}</Tag>}
      {mask && (
        <>
          <Tag color="var(--good)" title={mask.expression ?? undefined}>
            {maskName(mask.kind)}
          </Tag>
          <PolicyLink policy={mask.policy} />
        </>
      )}
      {row_filter && (
        <>
          <Tag color="var(--warn)">{t("someRows")}</Tag>
          <code>{row_filter.expression}</code>
          <PolicyLink policy={row_filter.policy} />
        </>
      )}
    </Group>
  );
}

export function RestrictionTag({ restriction }: { restriction: Schemas["Restriction"] }) {
  const { t } = useTranslation("policies");
  return (
    <Tag color={restriction === "denied" ? "var(--bad)" : "var(--warn)"}>
      {t(`restriction.${restriction}`)}
    </Tag>
  );
}
