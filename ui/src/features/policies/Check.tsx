import { Button, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { Facts } from "@/components/Facts";
import { Tag } from "@/components/labels";
import { Sentence } from "@/components/Sentence";
import { Loaded } from "@/components/states";

import { PolicyLink, Sees } from "./parts";

export interface Question {
  user?: string;
  asset?: string;
  access?: string;
}

const ACCESSES = ["select", "update", "create", "alter", "drop", "read", "write"];

/** It asks only when it is sent, since each answer enters the decision log. */
export function CheckForm({
  question,
  ask,
}: {
  question: Question;
  ask: (question: Question) => void;
}) {
  const { t } = useTranslation("policies");
  return (
    <form
      key={JSON.stringify(question)}
      onSubmit={(event) => {
        event.preventDefault();
        const typed = [...new FormData(event.currentTarget)];
        ask(
          Object.fromEntries(
            typed.map(([name, value]) => [name, String(value).trim() || undefined]),
          ),
        );
      }}
    >
      <Group align="end" gap="sm">
        <TextInput
          name="user"
          label={t("user")}
          placeholder={t("yourself")}
          defaultValue={question.user}
        />
        <NativeSelect
          name="access"
          label={t("access")}
          defaultValue={question.access}
          data={[{ value: "", label: t("reading") }, ...ACCESSES]}
        />
        <TextInput
          name="asset"
          flex={1}
          miw={240}
          required
          label={t("asset")}
          placeholder={t("assetExample")}
          defaultValue={question.asset}
        />
        <Button type="submit">{t("ask")}</Button>
      </Group>
    </form>
  );
}

export function Decision({ user, asset, access }: Question & { asset: string }) {
  const { t } = useTranslation(["policies", "common"]);
  const query = useQuery({
    queryKey: ["decision", user, asset, access],
    queryFn: () => body(api.POST("/api/v1/access/check", { body: { user, asset, access } })),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(decision) => (
        <Stack gap="sm" role="status">
          <Group gap="xs">
            <Tag color={decision.allowed ? "var(--good)" : "var(--bad)"}>
              {t(decision.allowed ? "allowed" : "restriction.denied")}
            </Tag>
            <span>
              <Sentence text={decision.reason} />
            </span>
          </Group>
          <Facts
            facts={[
              [t("policy"), <PolicyLink key="policy" policy={decision.policy} />],
              [t("throughTag"), decision.tag],
              [
                t("sees"),
                decision.allowed && decision.access === "select" && <Sees {...decision} />,
              ],
            ]}
          />
        </Stack>
      )}
    </Loaded>
  );
}
