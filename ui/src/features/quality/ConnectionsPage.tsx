import { Group, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Cable } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, named, type Schemas } from "@/api/client";
import { AddButton } from "@/components/buttons";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";

import { MONO } from "./inputs";
import { QualityFrame } from "./QualityFrame";
import { connectionsQuery } from "./queries";
import { RowActions, SettingsDialog } from "./settings";

type Connection = Schemas["QualityConnection"];
const PATH = "/api/v1/quality/connections/{name}";

function put(name: string, value: (name: string) => string | undefined) {
  const settings = {
    url: value("url") ?? "",
    secret: value("secret"),
    source: value("source"),
    timeout_seconds: Number(value("timeout")),
    concurrency: Number(value("concurrency")),
  };
  return body(api.PUT(PATH, { ...named(name), body: settings }));
}

export function ConnectionsPage() {
  const { t } = useTranslation(["quality", "accounts", "common"]);
  const query = useQuery(connectionsQuery);
  const [editing, setEditing] = useState<Partial<Connection>>();
  const actions = (connection: Connection) => (
    <RowActions
      name={connection.name}
      warning={t("connection.deleteWarning")}
      onEdit={() => setEditing(connection)}
      destroy={() => body(api.DELETE(PATH, named(connection.name)))}
    />
  );
  const count = { type: "number", min: 1, required: true };
  return (
    <QualityFrame
      tab="connections"
      actions={
        query.data && <AddButton label={t("connection.add")} onClick={() => setEditing({})} />
      }
    >
      <Section flush>
        <Loaded query={query}>
          {({ connections }) =>
            connections.length ? (
              <DataTable
                rows={connections}
                fields={[
                  { title: t("common:field.name"), cell: ({ name }) => <b>{name}</b> },
                  { title: t("url"), cell: ({ url }) => <span className="mono">{url}</span> },
                  { title: t("common:field.source"), cell: ({ source }) => source },
                  { title: t("connection.timeout"), cell: (row) => row.timeout_seconds },
                  { title: t("connection.concurrency"), cell: (row) => row.concurrency },
                  { title: t("common:field.actions"), cell: actions, width: 150 },
                ]}
              />
            ) : (
              <Empty icon={Cable} title={t("connection.none")} hint={t("connection.noneHint")} />
            )
          }
        </Loaded>
      </Section>
      {editing && (
        <SettingsDialog
          name={editing.name}
          newTitle={t("connection.add")}
          taken={query.data?.connections.map(({ name }) => name) ?? []}
          put={put}
          onClose={() => setEditing(undefined)}
        >
          <TextInput
            name="url"
            label={t("url")}
            description={t("connection.urlHint")}
            placeholder="hive2://checks@hive.example:10000"
            styles={MONO}
            required
            defaultValue={editing.url}
          />
          <TextInput
            name="secret"
            label={t("accounts:source.secret")}
            description={t("accounts:source.secretHint")}
            autoComplete="off"
            defaultValue={editing.secret ?? ""}
          />
          <Group grow align="end">
            <TextInput
              name="source"
              label={t("common:field.source")}
              required
              defaultValue={editing.source ?? "default"}
            />
            <TextInput
              name="timeout"
              label={t("connection.timeout")}
              {...count}
              defaultValue={editing.timeout_seconds ?? 600}
            />
            <TextInput
              name="concurrency"
              label={t("connection.concurrency")}
              {...count}
              defaultValue={editing.concurrency ?? 2}
            />
          </Group>
        </SettingsDialog>
      )}
    </QualityFrame>
  );
}
