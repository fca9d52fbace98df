import { Button, Group, NativeSelect } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { endOfDay, startOfDay } from "@/app/params";
import { DownloadButton } from "@/components/DownloadButton";
import { Page } from "@/components/Page";
import { UrlInput } from "@/components/UrlInput";

import { ACTIONS, useActionName } from "./ActionTag";
import { Events } from "./Events";
import { Verify } from "./Verify";

export function AuditPage() {
  const { t } = useTranslation(["audit", "common"]);
  const actionName = useActionName();
  const { event, ...filters } = useSearch({ from: "/audit" });
  const navigate = useNavigate({ from: "/audit" });
  const set = (key: keyof typeof filters) => (value: string | undefined) =>
    void navigate({ search: (old) => ({ ...old, [key]: value || undefined }), replace: true });
  const { from, to } = filters;
  const query = { ...filters, from: from && startOfDay(from), to: to && endOfDay(to) };
  const actions = (
    <Group gap="xs">
      <Verify />
      {(["csv", "jsonl"] as const).map((format) => (
        <DownloadButton
          key={format}
          label={format.toUpperCase()}
          name={`audit.${format}`}
          fetchFile={() =>
            body(
              api.GET("/api/v1/audit/export", {
                params: { query: { ...query, format } },
                parseAs: "blob",
              }),
            )
          }
        />
      ))}
    </Group>
  );
  return (
    <Page title={t("title")} description={t("hint")} actions={actions}>
      <Group align="end" gap="sm">
        <UrlInput
          flex={1}
          miw={200}
          label={t("asset")}
          placeholder={t("assetExample")}
          value={filters.asset}
          onChange={set("asset")}
        />
        <UrlInput w={160} label={t("actor")} value={filters.actor} onChange={set("actor")} />
        <NativeSelect
          w={180}
          label={t("action")}
          value={filters.action ?? ""}
          onChange={(change) => set("action")(change.currentTarget.value)}
          data={[
            { value: "", label: t("common:all") },
            ...ACTIONS.map((value) => ({ value, label: actionName(value) })),
          ]}
        />
        <UrlInput type="date" label={t("from")} value={from} onChange={set("from")} />
        <UrlInput type="date" label={t("to")} value={to} onChange={set("to")} />
        <Button
          variant="default"
          fw={500}
          disabled={!Object.values(filters).some(Boolean)}
          onClick={() => void navigate({ search: {} })}
        >
          {t("common:clearFilters")}
        </Button>
      </Group>
      <Events
        filters={query}
        opened={event}
        onOpen={(event) =>
          void navigate({ search: (old) => ({ ...old, event }), resetScroll: false })
        }
      />
    </Page>
  );
}
