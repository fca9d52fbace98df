import { useTranslation } from "react-i18next";

import { JobsFrame } from "./JobsFrame";
import { Runs } from "./Runs";

export function RunsPage() {
  const { t } = useTranslation("jobs");
  return (
    <JobsFrame hint={t("runsHint")}>
      <Runs of={{}} />
    </JobsFrame>
  );
}
