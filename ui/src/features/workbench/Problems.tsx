import { Text } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { TabCount } from "@/components/DetailHeader";
import { useShown } from "@/components/useShown";
import { Remark } from "@/features/jobs/Remark";
import classes from "@/features/lineage/lineage.module.css";

type Analysis = Schemas["DraftAnalysis"];

/** Lint repeats two of the diagnostics as findings. */
export function remarksOf(analysis?: Analysis): (Schemas["Diagnostic"] | Schemas["Finding"])[] {
  const { diagnostics = [], findings = [] } = analysis ?? {};
  return [
    ...diagnostics,
    ...findings.filter(({ rule }) => rule !== "unknown-column" && rule !== "column-count"),
  ];
}

interface Props {
  analysis?: Analysis;
  onReveal: (place: Schemas["Place"]) => void;
}

export function Problems({ analysis, onReveal }: Props) {
  const { t } = useTranslation("workbench");
  const remarks = remarksOf(analysis);
  const [shown, more] = useShown(remarks, 50);
  return (
    <>
      <div className={classes.paneHead}>
        <h2>
          {t("problems")}
          <TabCount count={remarks.length} />
        </h2>
      </div>
      <div className={classes.scroller}>
        {shown.map((remark, index) => (
          <Remark key={index} remark={remark}>
            <button type="button" className="bare" onClick={() => onReveal(remark.place)}>
              <span className="link mono">{t("line", { line: remark.place.line })}</span>
            </button>
          </Remark>
        ))}
        {more}
        {analysis && !remarks.length && (
          <Text c="dimmed" size="sm" px={20} py="sm">
            {t("noProblems")}
          </Text>
        )}
      </div>
    </>
  );
}
