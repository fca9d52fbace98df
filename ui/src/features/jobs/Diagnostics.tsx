import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { PlaceLink } from "@/components/labels";
import { Section } from "@/components/Page";
import { Empty } from "@/components/states";
import { useShown } from "@/components/useShown";

import { Remark } from "./Remark";

interface Props {
  job: Schemas["JobPage"];
  revision?: number;
}

/** What could not be understood in a job, and what lint finds in today's version. */
export function Diagnostics({ job, revision }: Props) {
  const { t } = useTranslation(["jobs", "review"]);
  const query = { project: job.project, job: job.name };
  const worklist = useQuery({
    queryKey: ["findings", query],
    queryFn: () => body(api.GET("/api/v1/lint/findings", { params: { query } })),
  });
  const findings = (revision === undefined && worklist.data?.findings) || [];
  const [shown, more] = useShown(job.diagnostics, 100);
  const remarks = (all: (Schemas["Diagnostic"] | Schemas["LintFinding"])[]) =>
    all.map((remark, index) => (
      <Remark key={index} remark={remark}>
        <PlaceLink
          job={job}
          place={remark.place}
          revision={revision}
          isBrief={remark.place.file === job.name}
        />
      </Remark>
    ));
  return (
    <>
      <Section flush>
        {!shown.length && <Empty icon={CircleCheck} title={t("clean")} hint={t("cleanHint")} />}
        {remarks(shown)}
        {more}
      </Section>
      {findings.length > 0 && (
        <Section title={t("review:findings")} flush>
          {remarks(findings)}
        </Section>
      )}
    </>
  );
}
