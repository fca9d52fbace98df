import { Link } from "@tanstack/react-router";
import type { ComponentProps } from "react";
import { useTranslation } from "react-i18next";

import { Page } from "@/components/Page";

/** The title and tabs of the pages about all tags. */
export function TagsFrame(props: Omit<ComponentProps<typeof Page>, "title" | "tabs">) {
  const { t } = useTranslation(["tags", "common"]);
  const tabs = (
    <>
      <Link to="/tags" activeOptions={{ explicitUndefined: true }} search={{ tab: undefined }}>
        {t("allTags")}
      </Link>
      <Link to="/tags" search={{ tab: "suggestions" }}>
        {t("suggestions")}
      </Link>
      <Link to="/tags" search={{ tab: "rules" }}>
        {t("rules")}
      </Link>
    </>
  );
  return <Page title={t("common:nav.tags")} tabs={tabs} {...props} />;
}
