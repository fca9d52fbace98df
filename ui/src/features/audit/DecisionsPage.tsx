import { Group, NativeSelect, Text } from "@mantine/core";
import { useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { endOfDay, startOfDay } from "@/app/params";
import { Tag, Time } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Sentence } from "@/components/Sentence";
import { Empty } from "@/components/states";
import { UrlInput } from "@/components/UrlInput";

import { AuditFrame, useSetFilter } from "./AuditFrame";
import { Verify } from "./Verify";

type Decision = Schemas["LoggedDecision"];

async function verify(head?: string) {
  const chain = await body(api.GET("/api/v1/decisions/verify", { params: { query: { head } } }));
  return { ...chain, events: chain.decisions };
}

export function DecisionsPage() {
  const { t } = useTranslation(["audit", "common"]);
  const { from, to, ...search } = useSearch({ from: "/audit/decisions" });
  const set = useSetFilter();
  const asked = { ...search, from: from && startOfDay(from), to: to && endOfDay(to) };
  const query = usePages<Schemas["DecisionPage"]>(["decisions", asked], (before) =>
    body(api.GET("/api/v1/decisions", { params: { query: { ...asked, before, limit: 50 } } })),
  );
  const filters = (
    <>
      <UrlInput w={160} label={t("user")} value={search.user} onChange={set("user")} />
      <NativeSelect
        w={140}
        label={t("result")}
        value={search.result ?? ""}
        onChange={(change) => set("result")(change.currentTarget.value)}
        data={[
          { value: "", label: t("common:all") },
          ...(["allowed", "denied"] as const).map((value) => ({ value, label: t(value) })),
        ]}
      />
    </>
  );
  const who = ({ user, actor }: Decision) => (
    <>
      {user}
      {actor !== user && (
        <Text size="xs" c="dimmed">
          {t("askedBy", { actor })}
        </Text>
      )}
    </>
  );
  const result = ({ allowed, mask, is_filtered }: Decision) => (
    <Group gap={4}>
      <Tag color={allowed ? "var(--good)" : "var(--bad)"}>{t(allowed ? "allowed" : "denied")}</Tag>
      {mask && <Tag title={mask}>{t("masked")}</Tag>}
      {is_filtered && <Tag>{t("filtered")}</Tag>}
    </Group>
  );
  return (
    <AuditFrame hint={t("decisionsHint")} actions={<Verify check={verify} />} filters={filters}>
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.decisions}
          fields={[
            { title: t("time"), cell: ({ time }) => <Time value={time} />, width: 190 },
            { title: t("user"), cell: who, width: 150 },
            {
              title: t("action"),
              cell: ({ action }) => <Tag>{action === "sign_in" ? t("signIn") : action}</Tag>,
            },
            {
              title: t("subject"),
              cell: ({ asset }) => <span className="mono">{asset}</span>,
              width: "26%",
            },
            { title: t("result"), cell: result },
            { title: t("reason"), cell: ({ reason }) => <Sentence text={reason} />, width: "28%" },
          ]}
          empty={<Empty title={t("nothing")} hint={t("nothingHint")} />}
        />
      </Section>
    </AuditFrame>
  );
}
