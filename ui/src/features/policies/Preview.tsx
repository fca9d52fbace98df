import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { DatasetLink, JobLink } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import { RestrictionTag, UserName } from "./parts";
import type { Policy } from "./shape";

/** The users and jobs that would lose something if the policy were saved. */
export function Preview({ policy }: { policy: Policy }) {
  const { t } = useTranslation(["policies", "common"]);
  const query = useQuery({
    queryKey: ["preview", policy],
    queryFn: () => body(api.POST("/api/v1/access/preview", { body: { put: [policy] as never } })),
    gcTime: 0,
  });
  const [losses, more] = useShown(query.data?.losses ?? [], 15);
  const lost = [
    { title: t("access"), cell: (loss: Pick<Schemas["Loss"], "access">) => loss.access },
    {
      title: t("wouldBe"),
      cell: (loss: Pick<Schemas["Loss"], "effect">) => <RestrictionTag restriction={loss.effect} />,
    },
  ];
  const where = ({ asset, columns }: Schemas["Loss"]) => (
    <>
      <DatasetLink name={asset} />
      <Text c="dimmed" size="xs">
        {columns.join(", ")}
      </Text>
    </>
  );
  return (
    <Loaded query={query}>
      {({ jobs, truncated }) => (
        <>
          {jobs.length > 0 && (
            <Section title={t("jobsCutOff")} flush>
              <DataTable<Schemas["JobLoss"]>
                rows={jobs}
                fields={[
                  {
                    title: t("common:field.job"),
                    cell: ({ job }) => <JobLink job={job} />,
                    width: "40%",
                  },
                  { title: t("runsAs"), cell: ({ user }) => user ?? t("unknownUser") },
                  { title: t("asset"), cell: ({ asset }) => <DatasetLink name={asset} /> },
                  ...lost,
                ]}
              />
            </Section>
          )}
          <Section title={t("losses")} hint={t(truncated ? "lossesCut" : "lossesHint")} flush>
            {losses.length ? (
              <DataTable<Schemas["Loss"]>
                rows={losses}
                fields={[
                  { title: t("user"), cell: ({ user }) => <UserName name={user} /> },
                  { title: t("asset"), cell: where },
                  ...lost,
                  { title: t("recentQueries"), cell: (loss) => loss.recent_queries },
                ]}
              />
            ) : (
              <Empty icon={CircleCheck} title={t("noLosses")} />
            )}
            {more}
          </Section>
        </>
      )}
    </Loaded>
  );
}
