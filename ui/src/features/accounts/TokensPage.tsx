import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { AddButton } from "@/components/buttons";
import { CopyBlock } from "@/components/Copy";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { Form } from "@/components/Form";
import { Tag, Time } from "@/components/labels";
import { DataTable, Page, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";

import { RoleInput } from "./RoleInput";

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
    <Page
      title={t("common:nav.tokens")}
      description={t("tokensHint")}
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
    </Page>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation(["accounts", "common"]);
  const [secret, setSecret] = useState<string>();

  async function issue(value: (name: string) => string): Promise<void> {
    const request = { name: value("name").trim(), role: value("role") as Schemas["Role"] };
    setSecret((await body(api.POST("/api/v1/tokens", { body: request }))).token);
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
          <TextInput
            name="name"
            label={t("common:field.name")}
            autoComplete="off"
            required
            data-autofocus
          />
          <RoleInput initial="hook" />
        </Form>
      )}
    </Dialog>
  );
}
