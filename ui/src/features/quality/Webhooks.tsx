import { Checkbox, NativeSelect, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, named, type Schemas } from "@/api/client";
import { AddButton } from "@/components/buttons";
import { DataTable, Section } from "@/components/Page";
import { Loaded } from "@/components/states";

import { RowActions, SettingsDialog } from "./settings";

type Webhook = Schemas["Webhook"];
type Format = Schemas["WebhookFormat"];
const PATH = "/api/v1/quality/webhooks/{name}";
const FORMATS: Format[] = ["dingtalk", "wecom", "feishu", "slack", "json"];

function put(name: string, value: (name: string) => string | undefined) {
  const settings = {
    format: value("format") as Format,
    url: value("url"),
    url_secret: value("url_secret"),
    signing_secret: value("signing_secret"),
    errors_only: !!value("errors_only"),
  };
  return body(api.PUT(PATH, { ...named(name), body: settings }));
}

export function Webhooks() {
  const { t } = useTranslation(["quality", "common"]);
  const query = useQuery({
    queryKey: ["webhooks"],
    queryFn: () => body(api.GET("/api/v1/quality/webhooks")),
  });
  const [editing, setEditing] = useState<Partial<Webhook>>();
  const actions = (webhook: Webhook) => (
    <RowActions
      name={webhook.name}
      warning={t("webhook.deleteWarning")}
      onEdit={() => setEditing(webhook)}
      destroy={() => body(api.DELETE(PATH, named(webhook.name)))}
    />
  );
  return (
    <Section
      flush
      title={t("webhook.title")}
      actions={<AddButton size="xs" label={t("webhook.add")} onClick={() => setEditing({})} />}
    >
      <Loaded query={query}>
        {({ webhooks }) =>
          webhooks.length ? (
            <DataTable
              rows={webhooks}
              fields={[
                { title: t("common:field.name"), cell: ({ name }) => <b>{name}</b> },
                {
                  title: t("webhook.format"),
                  cell: ({ format }) => t(`format.${format ?? "json"}`),
                },
                {
                  title: t("url"),
                  cell: ({ url, url_secret }) => url ?? t("webhook.inSecret", { name: url_secret }),
                },
                {
                  title: t("webhook.sends"),
                  cell: (row) => t(row.errors_only ? "webhook.errorsOnly" : "common:all"),
                },
                { title: t("common:field.actions"), cell: actions, width: 150 },
              ]}
            />
          ) : (
            <Text c="dimmed" size="sm" px="md" pb="md">
              {t("webhook.none")}
            </Text>
          )
        }
      </Loaded>
      {editing && (
        <SettingsDialog
          name={editing.name}
          newTitle={t("webhook.add")}
          taken={query.data?.webhooks.map(({ name }) => name) ?? []}
          put={put}
          onClose={() => setEditing(undefined)}
        >
          <Inputs webhook={editing} />
        </SettingsDialog>
      )}
    </Section>
  );
}

function Inputs({ webhook }: { webhook: Partial<Webhook> }) {
  const { t } = useTranslation("quality");
  const [format, setFormat] = useState(webhook.format ?? "dingtalk");
  const input = (name: "url" | "url_secret" | "signing_secret") => ({
    name,
    label: t(`webhook.${name}`),
    description: t(`webhook.${name}Hint`),
    defaultValue: webhook[name] ?? "",
    autoComplete: "off",
  });
  return (
    <>
      <NativeSelect
        name="format"
        label={t("webhook.format")}
        data={FORMATS.map((value) => ({ value, label: t(`format.${value}`) }))}
        value={format}
        onChange={(event) => setFormat(event.currentTarget.value as Format)}
      />
      <TextInput {...input("url_secret")} required={format !== "json"} />
      {format === "json" && <TextInput {...input("url")} type="url" />}
      {(format === "dingtalk" || format === "feishu") && <TextInput {...input("signing_secret")} />}
      <Checkbox
        name="errors_only"
        label={t("webhook.errorsOnly")}
        defaultChecked={webhook.errors_only}
      />
    </>
  );
}
