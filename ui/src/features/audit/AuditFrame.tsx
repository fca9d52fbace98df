import { Button, Group } from "@mantine/core";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Page } from "@/components/Page";
import { UrlInput } from "@/components/UrlInput";

/** Sets one of the page's filters in its URL. */
export function useSetFilter(): (key: string) => (value: string | undefined) => void {
  const navigate = useNavigate();
  return (key) => (value) =>
    void navigate({
      to: ".",
      search: (old) => ({ ...old, [key]: value || undefined }),
      replace: true,
    });
}

interface Props {
  hint: string;
  actions: ReactNode;
  /** Those between the asset and the dates. */
  filters: ReactNode;
  children: ReactNode;
}

/** The title, tabs and filters that the two logs share. */
export function AuditFrame({ hint, actions, filters, children }: Props) {
  const { t } = useTranslation(["audit", "common"]);
  const search = useSearch({ strict: false });
  const { asset, from, to } = search;
  const navigate = useNavigate();
  const set = useSetFilter();
  const activeOptions = { exact: true, includeSearch: false };
  const tabs = (
    <>
      <Link to="/audit" search={{ asset, from, to }} activeOptions={activeOptions}>
        {t("changes")}
      </Link>
      <Link to="/audit/decisions" search={{ asset, from, to }} activeOptions={activeOptions}>
        {t("decisions")}
      </Link>
    </>
  );
  return (
    <Page
      title={t("title")}
      description={hint}
      actions={<Group gap="xs">{actions}</Group>}
      tabs={tabs}
    >
      <Group align="end" gap="sm">
        <UrlInput
          flex={1}
          miw={200}
          label={t("asset")}
          placeholder={t("assetExample")}
          value={asset}
          onChange={set("asset")}
        />
        {filters}
        <UrlInput type="date" label={t("from")} value={from} onChange={set("from")} />
        <UrlInput type="date" label={t("to")} value={to} onChange={set("to")} />
        <Button
          variant="default"
          fw={500}
          disabled={!Object.values(search).some(Boolean)}
          onClick={() => void navigate({ to: ".", search: {} })}
        >
          {t("common:clearFilters")}
        </Button>
      </Group>
      {children}
    </Page>
  );
}
