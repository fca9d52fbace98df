import { Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Database } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, named, queryClient, type Schemas } from "@/api/client";
import { summaryQuery } from "@/api/queries";
import { AddButton, RowButton } from "@/components/buttons";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { editedItems, Form, lines, NameInput } from "@/components/Form";
import { Tag, Time } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Sentence } from "@/components/Sentence";
import { Empty, Loaded, Refusal } from "@/components/states";

import { SettingsFrame } from "./SettingsFrame";

type Source = Schemas["Source"];

export function SourcesPage() {
  const { t } = useTranslation(["accounts", "common"]);
  const query = useQuery({
    queryKey: ["sources"],
    queryFn: () => body(api.GET("/api/v1/sources")),
  });
  const inUse = useQuery(summaryQuery).data?.sources ?? [];
  const [editing, setEditing] = useState<Source | "new">();
  const sync = useMutation({
    mutationFn: (name: string) => body(api.POST("/api/v1/sources/{name}/sync", named(name))),
    onError: () => queryClient.invalidateQueries({ queryKey: ["sources"] }),
  });
  const configured = query.data?.sources ?? [];
  // Jobs may name a source that has no settings.
  const sources: Source[] = [
    ...configured,
    ...inUse
      .filter(({ name }) => !configured.some((source) => source.name === name))
      .map(({ name }) => ({ name })),
  ];

  function datasets({ name }: Source) {
    const schemas = inUse.find((source) => source.name === name)?.schemas ?? [];
    return (
      <Link to="/catalog" search={{ source: name }} className="link">
        {t("common:number", { count: schemas.reduce((sum, { count }) => sum + count, 0) })}
      </Link>
    );
  }

  const actions = (source: Source) => (
    <Group gap={4} wrap="nowrap" ml={-8}>
      <RowButton
        label={t("common:edit")}
        subject={source.name}
        onClick={() => setEditing(source)}
      />
      {source.url && (
        <RowButton
          label={t("source.sync")}
          subject={source.name}
          loading={sync.isPending && sync.variables === source.name}
          onClick={() => sync.mutate(source.name)}
        />
      )}
      {configured.includes(source) && (
        <DestroyButton
          label={t("common:delete")}
          subject={source.name}
          warning={t("source.deleteWarning")}
          destroy={() => body(api.DELETE("/api/v1/sources/{name}", named(source.name)))}
        />
      )}
    </Group>
  );

  return (
    <SettingsFrame
      hint={t("source.hint")}
      actions={
        query.data && <AddButton label={t("source.add")} onClick={() => setEditing("new")} />
      }
    >
      <Refusal error={sync.error} />
      <Section flush>
        <Loaded query={query}>
          {() =>
            sources.length ? (
              <DataTable
                rows={sources}
                fields={[
                  { title: t("common:field.name"), cell: ({ name }) => <b>{name}</b> },
                  { title: t("source.datasets"), cell: datasets },
                  { title: t("source.url"), cell: (source) => <Connection source={source} /> },
                  { title: t("source.lastSync"), cell: (source) => <LastSync source={source} /> },
                  { title: t("common:field.actions"), cell: actions, width: 220 },
                ]}
              />
            ) : (
              <Empty icon={Database} title={t("source.none")} hint={t("source.noneHint")} />
            )
          }
        </Loaded>
      </Section>
      {editing && (
        <SourceDialog
          source={editing === "new" ? undefined : editing}
          taken={configured.map(({ name }) => name)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </SettingsFrame>
  );
}

function Connection({ source: { url, aliases } }: { source: Source }) {
  const { t } = useTranslation("accounts");
  return (
    <Stack gap={4}>
      {url ? (
        <span className="mono">{url}</span>
      ) : (
        <Text c="dimmed" size="sm">
          {t("source.notConnected")}
        </Text>
      )}
      {!!aliases?.length && (
        <Group gap={4}>
          {aliases.map((alias) => (
            <Tag key={alias} title={t("source.aliases")}>
              {alias}
            </Tag>
          ))}
        </Group>
      )}
    </Stack>
  );
}

function LastSync({ source: { last_sync: sync } }: { source: Source }) {
  const { t } = useTranslation(["accounts", "jobs"]);
  if (!sync) return null;
  return (
    <>
      <Tag color={sync.error ? "var(--bad)" : "var(--good)"}>
        {t(sync.error ? "jobs:run.failed" : "jobs:run.succeeded")}
      </Tag>{" "}
      <Time value={sync.ended_at} />
      <Text size="xs" c="dimmed" maw={360}>
        {sync.error ? <Sentence text={sync.error} /> : t("source.counts", { ...sync })}
      </Text>
      {sync.unreadable.length > 0 && (
        <Text size="xs" c="var(--warn)" maw={360} lineClamp={3}>
          {t("source.unreadable", { names: sync.unreadable.join(", ") })}
        </Text>
      )}
    </>
  );
}

interface DialogProps {
  source?: Source;
  taken: string[];
  onClose: () => void;
}

function SourceDialog({ source, taken, onClose }: DialogProps) {
  const { t } = useTranslation(["accounts", "common"]);

  async function save(value: (name: string) => string): Promise<void> {
    const name = source?.name ?? value("name").trim();
    if (!source && taken.includes(name.toLowerCase())) throw new Error(t("source.taken", { name }));
    const settings = {
      url: value("url").trim() || undefined,
      secret: value("secret").trim() || undefined,
      schemas: editedItems(value("schemas"), source?.schemas),
      aliases: lines(value("aliases")),
      sync_every_minutes: Number(value("minutes")) || undefined,
    };
    await body(api.PUT("/api/v1/sources/{name}", { ...named(name), body: settings }));
    onClose();
  }

  const input = (name: "url" | "secret" | "schemas" | "aliases" | "minutes") => ({
    name,
    label: t(`source.${name}`),
    description: t(`source.${name}Hint`),
    autoComplete: "off",
  });
  return (
    <Dialog
      title={source ? `${t("common:edit")} ${source.name}` : t("source.add")}
      size="lg"
      onClose={onClose}
    >
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        {!source && <NameInput />}
        <TextInput
          {...input("url")}
          defaultValue={source?.url ?? ""}
          placeholder="thrift://metastore:9083"
        />
        <TextInput {...input("secret")} defaultValue={source?.secret ?? ""} />
        <Group grow align="end">
          <TextInput {...input("schemas")} defaultValue={source?.schemas?.join(", ")} />
          <TextInput
            {...input("minutes")}
            type="number"
            min={1}
            defaultValue={source?.sync_every_minutes ?? ""}
          />
        </Group>
        <Textarea {...input("aliases")} rows={2} defaultValue={source?.aliases?.join("\n")} />
      </Form>
    </Dialog>
  );
}
