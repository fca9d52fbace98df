import { Group, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { History } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { jobQuery } from "@/api/queries";
import { Time } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { TextDiff } from "@/components/TextDiff";
import { useShown } from "@/components/useShown";

const from = "/jobs/$project/$name";
type Version = Schemas["JobVersion"];

export function Versions({ job }: { job: Schemas["JobPage"] }) {
  const { t } = useTranslation(["jobs", "audit", "common"]);
  const chosen = useSearch({ from }).version ?? job.version;
  const [versions, more] = useShown(job.versions, 10);
  const at = job.versions.findIndex(({ version }) => version === chosen);
  const [after, before] = [job.versions[at], job.versions[at + 1]];
  const actions = (row: Version) => (
    <Group>
      <Link from={from} search={{ revision: row.revision }} className="link">
        {t("script")}
      </Link>
      {row !== job.versions.at(-1) && (
        <Link from={from} search={(old) => ({ ...old, version: row.version })} className="link">
          {t("changes")}
        </Link>
      )}
    </Group>
  );
  return (
    <Stack>
      <Section flush>
        <DataTable
          rows={versions}
          fields={[
            { title: t("version"), cell: (row) => row.version },
            { title: t("audit:time"), cell: (row) => <Time value={row.time} /> },
            { title: t("audit:actor"), cell: (row) => row.actor },
            { title: t("audit:revision"), cell: (row) => row.revision },
            { title: t("common:field.actions"), cell: actions },
          ]}
        />
        {more}
      </Section>
      {before && after ? (
        <Changes job={job} before={before} after={after} />
      ) : (
        <Empty icon={History} title={t("firstVersion")} hint={t("firstVersionHint")} />
      )}
    </Stack>
  );
}

function Changes({
  job,
  before,
  after,
}: {
  job: Schemas["JobName"];
  before: Version;
  after: Version;
}) {
  const { t } = useTranslation("jobs");
  const older = useQuery(jobQuery(job, String(before.revision)));
  const newer = useQuery(jobQuery(job, String(after.revision)));
  const textOf = ({ files }: Schemas["JobPage"], name: string): string =>
    files.find((file) => file.name === name)?.text ?? "";
  return (
    <Section title={t("between", { before: before.version, after: after.version })} flush>
      <Loaded query={older}>
        {(old) => (
          <Loaded query={newer}>
            {(now) =>
              [...new Set([...now.files, ...old.files].map((file) => file.name))].map((name) => (
                <TextDiff
                  key={name}
                  name={name}
                  before={textOf(old, name)}
                  after={textOf(now, name)}
                  same={t("unchanged", { name })}
                />
              ))
            }
          </Loaded>
        )}
      </Loaded>
    </Section>
  );
}
