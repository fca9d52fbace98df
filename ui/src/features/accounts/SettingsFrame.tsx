import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Page } from "@/components/Page";

interface Props {
  hint: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** The title and tabs of an administrator's pages. */
export function SettingsFrame({ hint, actions, children }: Props) {
  const { t } = useTranslation();
  const tabs = (["sources", "users", "tokens"] as const).map((tab) => (
    <Link key={tab} to={`/settings/${tab}`}>
      {t(`nav.${tab}`)}
    </Link>
  ));
  return (
    <Page title={t("nav.settings")} description={hint} actions={actions} tabs={tabs}>
      {children}
    </Page>
  );
}
