import { Text } from "@mantine/core";
import { Link, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import shared from "@/components/components.module.css";
import { TabCount } from "@/components/DetailHeader";
import { Tag } from "@/components/labels";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";
import { Remark } from "@/features/jobs/Remark";
import classes from "@/features/lineage/lineage.module.css";

import { Access, useAccess, UserInput } from "./Access";

const from = "/workbench";
type Analysis = Schemas["DraftAnalysis"];

/** Lint repeats two of the diagnostics as findings. */
export function remarksOf(analysis?: Analysis): (Schemas["Diagnostic"] | Schemas["LintFinding"])[] {
  const { diagnostics = [], findings = [] } = analysis ?? {};
  return [
    ...diagnostics,
    ...findings.filter(({ rule }) => !["unknown-column", "column-count"].includes(rule)),
  ];
}

interface Props {
  analysis?: Analysis;
  /** The draft, unless it is a script. */
  sql?: string;
  onReveal: (place: Schemas["Place"]) => void;
}

/** What is wrong with the draft, and whether it would be allowed. */
export function Problems({ analysis, sql, onReveal }: Props) {
  const { t } = useTranslation(["workbench", "audit"]);
  const { tab } = useSearch({ from });
  const remarks = remarksOf(analysis);
  const [shown, more] = useShown(remarks, 50);
  const access = useAccess(sql);
  const decision = sql && !access.error ? access.data : undefined;
  const note = (text: string) => (
    <Text c="dimmed" size="sm" px={20} py="sm">
      {text}
    </Text>
  );
  const problems = (
    <>
      {shown.map((remark, index) => (
        <Remark key={index} remark={remark}>
          <button type="button" className="bare" onClick={() => onReveal(remark.place)}>
            <span className="link mono">{t("line", { line: remark.place.line })}</span>
          </button>
        </Remark>
      ))}
      {more}
      {analysis && !remarks.length && note(t("noProblems"))}
    </>
  );
  const allowance = sql ? (
    <Loaded query={access}>{(decision) => <Access decision={decision} />}</Loaded>
  ) : (
    note(t("onlySql"))
  );
  return (
    <>
      <div className={classes.paneHead}>
        <nav className={shared.tabs} style={{ margin: 0 }} aria-label={t("problems")}>
          <Link
            from={from}
            search={(old) => ({ ...old, tab: undefined })}
            activeOptions={{ explicitUndefined: true }}
          >
            {t("problems")}
            <TabCount count={remarks.length} />
          </Link>
          <Link from={from} search={(old) => ({ ...old, tab: "access" as const })}>
            {t("access")}{" "}
            {decision && (
              <Tag color={decision.allowed ? "var(--good)" : "var(--bad)"}>
                {t(decision.allowed ? "audit:allowed" : "audit:denied")}
              </Tag>
            )}
          </Link>
        </nav>
        <UserInput />
      </div>
      <div
        className={classes.scroller}
        role="region"
        aria-label={t(tab ?? "problems")}
        tabIndex={0}
      >
        {tab ? allowance : problems}
      </div>
    </>
  );
}
