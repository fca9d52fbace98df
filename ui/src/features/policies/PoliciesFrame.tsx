import { Link } from "@tanstack/react-router";
import type { ComponentProps } from "react";
import { useTranslation } from "react-i18next";

import { Page } from "@/components/Page";

/** The title and tabs of the pages about all policies. */
export function PoliciesFrame(props: Omit<ComponentProps<typeof Page>, "title" | "tabs">) {
  const { t } = useTranslation(["policies", "common"]);
  const activeOptions = { exact: true, includeSearch: false };
  const tabs = (
    <>
      <Link to="/policies" activeOptions={activeOptions}>
        {t("allPolicies")}
      </Link>
      <Link to="/policies/check" activeOptions={activeOptions}>
        {t("check")}
      </Link>
      <Link to="/policies/exposure" activeOptions={activeOptions}>
        {t("exposure")}
      </Link>
      <Link to="/policies/members">{t("members")}</Link>
    </>
  );
  return <Page title={t("common:nav.policies")} tabs={tabs} {...props} />;
}
