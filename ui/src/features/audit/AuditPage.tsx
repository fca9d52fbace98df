import { NativeSelect } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { endOfDay, startOfDay } from "@/app/params";
import { DownloadButton } from "@/components/DownloadButton";
import { UrlInput } from "@/components/UrlInput";

import { ACTIONS, useActionName } from "./ActionTag";
import { AuditFrame, useSetFilter } from "./AuditFrame";
import { Events } from "./Events";
import { Verify } from "./Verify";

export function AuditPage() {
  const { t } = useTranslation(["audit", "common"]);
  const actionName = useActionName();
  const { event, from, to, ...search } = useSearch({ from: "/audit" });
  const navigate = useNavigate({ from: "/audit" });
  const set = useSetFilter();
  const query = { ...search, from: from && startOfDay(from), to: to && endOfDay(to) };
  const actions = (
    <>
      <Verify
        check={(head) => body(api.GET("/api/v1/audit/verify", { params: { query: { head } } }))}
      />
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
    </>
  );
  const filters = (
    <>
      <UrlInput w={160} label={t("actor")} value={search.actor} onChange={set("actor")} />
      <NativeSelect
        w={190}
        label={t("action")}
        value={search.action ?? ""}
        onChange={(change) => set("action")(change.currentTarget.value)}
        data={[
          { value: "", label: t("common:all") },
          ...ACTIONS.map((value) => ({ value, label: actionName(value) })),
        ]}
      />
    </>
  );
  return (
    <AuditFrame hint={t("hint")} actions={actions} filters={filters}>
      <Events
        filters={query}
        opened={event}
        onOpen={(event) =>
          void navigate({ search: (old) => ({ ...old, event }), resetScroll: false })
        }
      />
    </AuditFrame>
  );
}
