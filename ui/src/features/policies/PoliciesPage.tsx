import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { KeyRound } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { AddButton } from "@/components/buttons";
import { FilterInput } from "@/components/FilterInput";
import { Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty } from "@/components/states";

import { useMaskName } from "./parts";
import { PoliciesFrame } from "./PoliciesFrame";
import { servicesQuery } from "./queries";
import { RangerImport } from "./RangerImport";
import { kindOf, LISTS, type Item, type List, type Policy } from "./shape";

const from = "/policies";
const LEVEL_ORDER = ["database", "table", "udf", "column", "project", "job"];

export function PoliciesPage() {
  const { t } = useTranslation(["policies", "common"]);
  const can = useCan();
  const { q, service } = useSearch({ from });
  const navigate = useNavigate({ from });
  const services = useQuery(servicesQuery).data?.services ?? [];
  const query = usePages<Schemas["PolicyList"]>(["policies", q, service], (after) =>
    body(api.GET("/api/v1/policies", { params: { query: { q, service, after } } })),
  );
  const create = () => void navigate({ to: "/policies/$id", params: { id: "new" } });
  return (
    <PoliciesFrame
      description={t("hint")}
      actions={
        can("administer") && (
          <Group gap="xs">
            <RangerImport />
            <AddButton label={t("newPolicy")} onClick={create} />
          </Group>
        )
      }
    >
      <Group gap="xs">
        <FilterInput
          label={t("findPolicy")}
          value={q}
          onChange={(q) => void navigate({ search: { q, service }, replace: true })}
        />
        <NativeSelect
          size="xs"
          aria-label={t("service")}
          value={service ?? ""}
          data={[{ value: "", label: t("allServices") }, ...services.map(({ name = "" }) => name)]}
          onChange={(event) =>
            void navigate({ search: { q, service: event.currentTarget.value || undefined } })
          }
        />
      </Group>
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.policies}
          fields={[
            {
              title: t("common:field.name"),
              cell: (policy) => <Title policy={policy} />,
              width: "32%",
            },
            { title: t("service"), cell: (policy) => policy.service, width: 110 },
            { title: t("resource"), cell: (policy) => <Resource policy={policy} />, width: "26%" },
            { title: t("who"), cell: (policy) => <Effects policy={policy} /> },
          ]}
          empty={<Empty icon={KeyRound} title={t("noPolicies")} hint={t("noPoliciesHint")} />}
        />
      </Section>
    </PoliciesFrame>
  );
}

function Title({ policy }: { policy: Policy }) {
  const { t } = useTranslation("policies");
  return (
    <>
      <Group gap={6}>
        <Link to="/policies/$id" params={{ id: String(policy.id) }} className="link">
          {policy.name}
        </Link>
        {!policy.isEnabled && <Tag>{t("disabled")}</Tag>}
        {!!policy.policyPriority && <Tag color="var(--warn)">{t("overrides")}</Tag>}
        {!!policy.validitySchedules?.length && <Tag>{t("scheduled")}</Tag>}
      </Group>
      <Text c="dimmed" size="xs">
        {policy.description}
      </Text>
    </>
  );
}

function Resource({ policy }: { policy: Policy }) {
  const { t } = useTranslation("policies");
  return [policy.resources ?? {}, ...(policy.additionalResources ?? [])].map((resource, index) => {
    const levels = Object.entries(resource).sort(
      ([a], [b]) => LEVEL_ORDER.indexOf(a) - LEVEL_ORDER.indexOf(b),
    );
    const names = levels.map(([, { values = [], isExcludes }]) =>
      isExcludes ? t("allBut", { names: values.join(", ") }) : values.join(", "),
    );
    return (
      <Text key={index} size="sm" ff="monospace">
        {names.join(" › ")}
      </Text>
    );
  });
}

const COLORS: Partial<Record<List, string>> = {
  policyItems: "var(--good)",
  denyPolicyItems: "var(--bad)",
  dataMaskPolicyItems: "var(--accent)",
  rowFilterPolicyItems: "var(--warn)",
};

function Effects({ policy }: { policy: Policy }) {
  const { t } = useTranslation("policies");
  const maskName = useMaskName();
  const what = ({ accesses = [], dataMaskInfo, rowFilterInfo }: Item) =>
    dataMaskInfo
      ? maskName(dataMaskInfo.dataMaskType ?? "")
      : (rowFilterInfo?.filterExpr ??
        accesses
          .filter((access) => access.isAllowed !== false)
          .map((access) => access.type)
          .join(", "));
  return (
    <Stack gap={2}>
      {LISTS[kindOf(policy)].flatMap((list) =>
        policy[list]?.map((item, index) => (
          <Group key={list + index} gap={6}>
            <Tag color={COLORS[list]}>{t(`lists.${list}`)}</Tag>
            {[item.users, item.groups, item.roles].flatMap((names) => names ?? []).join(", ")}
            <Text c="dimmed" size="xs">
              {what(item)}
            </Text>
          </Group>
        )),
      )}
    </Stack>
  );
}
