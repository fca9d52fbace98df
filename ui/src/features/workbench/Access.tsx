import { Group, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { meQuery } from "@/api/queries";
import { Tag } from "@/components/labels";
import { Sentence } from "@/components/Sentence";
import { Expression } from "@/components/Sql";
import { UrlInput } from "@/components/UrlInput";
import { useShown } from "@/components/useShown";
import classes from "@/features/jobs/jobs.module.css";

const from = "/workbench";

/** Whether the user may run the SQL. As a draft, the question is not logged. */
export function useAccess(sql: string | undefined) {
  const { user, dialect, schema } = useSearch({ from });
  const question = {
    sql: sql ?? "",
    user: user?.trim() || undefined,
    dialect,
    default_schema: schema,
    draft: true,
  };
  return useQuery({
    queryKey: ["draft access", question],
    queryFn: ({ signal }) => body(api.POST("/api/v1/access/statement", { body: question, signal })),
    placeholderData: keepPreviousData,
    enabled: !!sql,
    gcTime: 0,
  });
}

export function UserInput() {
  const { t } = useTranslation("workbench");
  const can = useCan();
  const me = useQuery(meQuery).data;
  const { user } = useSearch({ from });
  const navigate = useNavigate({ from });
  return (
    can("inspect") && (
      <Group gap={6} component="label" fz="xs" ml="auto" wrap="nowrap">
        {t("asUser")}
        <UrlInput
          size="xs"
          w={120}
          placeholder={me?.name}
          value={user}
          onChange={(user) => void navigate({ search: (old) => ({ ...old, user }), replace: true })}
        />
      </Group>
    )
  );
}

export function Access({
  decision: { allowed, denials, masks, row_filters },
}: {
  decision: Schemas["StatementDecision"];
}) {
  const { t } = useTranslation(["workbench", "audit"]);
  const item = (
    label: string,
    color: string,
    asset: ReactNode,
    detail: ReactNode,
    sql?: string | null,
  ) => (
    <>
      <Group gap={8}>
        <Tag color={color}>{label}</Tag>
        <span className="mono">{asset}</span>
      </Group>
      <Text size="sm" c="dimmed" my={2}>
        {detail}
      </Text>
      {sql && <Expression text={sql} />}
    </>
  );
  const [items, more] = useShown(
    [
      ...denials.map(({ asset, through, reason }) =>
        item(
          t("audit:denied"),
          "var(--bad)",
          [through, asset].filter(Boolean).join(" → "),
          <Sentence text={reason} />,
        ),
      ),
      ...masks.map(({ asset, kind, policy, expression }) =>
        item(
          t("audit:masked"),
          "var(--warn)",
          asset,
          `${kind} · ${t("byPolicy", { name: policy.name })}`,
          expression,
        ),
      ),
      ...row_filters.map(({ asset, policy, expression }) =>
        item(
          t("audit:filtered"),
          "var(--warn)",
          asset,
          t("byPolicy", { name: policy.name }),
          expression,
        ),
      ),
    ],
    30,
  );
  return (
    <>
      {allowed && !items.length && (
        <Text c="dimmed" size="sm" px={20} py="sm">
          {t("unrestricted")}
        </Text>
      )}
      {items.map((item, index) => (
        <div key={index} className={classes.item}>
          {item}
        </div>
      ))}
      {more}
    </>
  );
}
