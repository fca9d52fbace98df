import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { DatasetLink, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { useShown } from "@/components/useShown";

/** What keeps jobs from being understood, the commonest first. */
export function Obstacles({ project }: { project?: string }) {
  const { t } = useTranslation("jobs");
  const { data } = useQuery({
    queryKey: ["coverage", project],
    queryFn: () => body(api.GET("/api/v1/coverage", { params: { query: { project } } })),
  });
  if (!data || !Object.keys({ ...data.causes, ...data.tables_without_ddl }).length) return null;
  return (
    <div className="tiles">
      <Counts
        title={t("causes")}
        counts={data.causes}
        label={(cause) => t(`cause.${cause}`, { defaultValue: cause })}
      />
      <Counts
        title={t("withoutDdl")}
        counts={data.tables_without_ddl}
        label={(name) => <DatasetLink name={name} />}
      />
    </div>
  );
}

interface Props {
  title: string;
  counts: Record<string, number>;
  label: (name: string) => ReactNode;
}

function Counts({ title, counts, label }: Props) {
  const [shown, more] = useShown(
    Object.entries(counts).sort(([, a], [, b]) => b - a),
    8,
  );
  return (
    shown.length > 0 && (
      <Section title={title}>
        <Group gap="6px 24px">
          {shown.map(([name, count]) => (
            <span key={name}>
              {label(name)} <Tag color="var(--warn)">{count}</Tag>
            </span>
          ))}
        </Group>
        {more}
      </Section>
    )
  );
}
