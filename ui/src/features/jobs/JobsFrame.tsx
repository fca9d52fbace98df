import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Page } from "@/components/Page";

interface Props {
  hint: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** The title and tabs of the pages about all jobs. */
export function JobsFrame({ hint, actions, children }: Props) {
  const { t } = useTranslation(["jobs", "review", "common"]);
  const tabs = (
    <>
      <Link to="/jobs" activeOptions={{ exact: true, includeSearch: false }}>
        {t("allJobs")}
      </Link>
      <Link to="/jobs/runs">{t("runs")}</Link>
      <Link to="/jobs/worklist">{t("review:worklist")}</Link>
      <Link to="/jobs/unused">{t("review:unused")}</Link>
    </>
  );
  return (
    <Page title={t("common:nav.jobs")} description={hint} actions={actions} tabs={tabs}>
      {children}
    </Page>
  );
}
