import { Link } from "@tanstack/react-router";
import type { ComponentProps } from "react";
import { useTranslation } from "react-i18next";

import { useCan } from "@/api/permissions";
import { Page } from "@/components/Page";

const TABS = [
  "incidents",
  "rules",
  "runs",
  "unchecked",
  "rerun",
  "gate",
  "alerts",
  "connections",
] as const;

interface Props extends Pick<ComponentProps<typeof Page>, "actions" | "children"> {
  tab: (typeof TABS)[number];
}

/** The title and tabs of the pages about all checks. */
export function QualityFrame({ tab, ...props }: Props) {
  const { t } = useTranslation(["quality", "common"]);
  const can = useCan();
  const tabs = TABS.filter((name) => name !== "connections" || can("administer")).map((name) => (
    <Link key={name} to={`/quality/${name}`}>
      {t(`tab.${name}`)}
    </Link>
  ));
  return (
    <Page title={t("common:nav.quality")} description={t(`hint.${tab}`)} tabs={tabs} {...props} />
  );
}
