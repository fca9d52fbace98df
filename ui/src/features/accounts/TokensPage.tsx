import { Button, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { AddButton } from "@/components/buttons";
import { CopyBlock } from "@/components/Copy";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { Form, NameInput } from "@/components/Form";
import { Tag, Time } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";

import { RoleInput } from "./RoleInput";
import { SettingsFrame } from "./SettingsFrame";

const PURPOSES: Record<Schemas["Purpose"], string> = {
  runs: "catchment run",
  openlineage: "OpenLineage",
  azkaban: "Azkaban",
  dolphinscheduler: "DolphinScheduler",
  trino: "Trino",
  trino_rules: "Trino rules",
  quality: "Griffin, dbt",
  hive: "Hive",
  kyuubi: "Kyuubi",
};

export function TokensPage() {
  const { t } = useTranslation(["accounts", "common"]);
  const query = useQuery({ queryKey: ["tokens"], queryFn: () => body(api.GET("/api/v1/tokens")) });
  const [isAdding, setAdding] = useState(false);

  const revoke = ({ name }: Schemas["TokenInfo"]) => (
    <DestroyButton
      label={t("revoke")}
      subject={name}
      warning={t("revokeWarning")}
      destroy={() => body(api.DELETE("/api/v1/tokens/{name}", { params: { path: { name } } }))}
    />
  );

  return (
    <SettingsFrame
      hint={t("tokensHint")}
      actions={query.data && <AddButton label={t("addToken")} onClick={() => setAdding(true)} />}
    >
      <Section flush>
        <Loaded query={query}>
          {({ tokens }) =>
            tokens.length ? (
              <DataTable
                rows={tokens}
                fields={[
                  {
                    title: t("common:field.name"),
                    cell: (token) => (
                      <Text fw={600} size="sm">
                        {token.name}
                      </Text>
                    ),
                  },
                  {
                    title: t("role"),
                    cell: (token) => <Tag color="var(--accent)">{t(`roles.${token.role}`)}</Tag>,
                  },
                  {
                    title: t("sentIn"),
                    cell: ({ purpose }) =>
                      purpose ? t("inUrl", { purpose: PURPOSES[purpose] }) : t("inHeader"),
                  },
                  { title: t("createdBy"), cell: (token) => token.created_by },
                  { title: t("createdAt"), cell: (token) => <Time value={token.created_at} /> },
                  { title: t("common:field.actions"), cell: revoke, width: 110 },
                ]}
              />
            ) : (
              <Empty icon={KeyRound} title={t("noTokens")} hint={t("noTokensHint")} />
            )
          }
        </Loaded>
      </Section>
      {isAdding && <TokenDialog onClose={() => setAdding(false)} />}
    </SettingsFrame>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation(["accounts", "common"]);
  const [secret, setSecret] = useState<string>();
  const [purpose, setPurpose] = useState<Schemas["Purpose"] | "">("");

  async function issue(value: (name: string) => string): Promise<void> {
    const name = value("name").trim();
    const request = purpose
      ? api.POST("/api/v1/url-tokens", { body: { name, purpose } })
      : api.POST("/api/v1/tokens", { body: { name, role: value("role") as Schemas["Role"] } });
    setSecret((await body(request)).token);
  }

  return (
    <Dialog title={t("addToken")} onClose={onClose}>
      {secret ? (
        <Stack>
          <Text>{t("shownOnce")}</Text>
          <CopyBlock value={secret} />
          <Button onClick={onClose}>{t("done")}</Button>
        </Stack>
      ) : (
        <Form label={t("create")} submit={issue} onCancel={onClose}>
          <NameInput />
          <NativeSelect
            label={t("sentIn")}
            value={purpose}
            onChange={(event) => setPurpose(event.currentTarget.value as typeof purpose)}
            data={[
              { value: "", label: t("inHeader") },
              ...Object.entries(PURPOSES).map(([value, purpose]) => ({
                value,
                label: t("inUrl", { purpose }),
              })),
            ]}
          />
          {!purpose && <RoleInput initial="hook" />}
        </Form>
      )}
    </Dialog>
  );
}
