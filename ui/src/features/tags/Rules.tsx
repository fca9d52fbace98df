import { useQuery } from "@tanstack/react-query";
import { Scissors } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { DestroyButton } from "@/components/dialogs";
import { DatasetLink, Tag } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import { TagsFrame } from "./TagsFrame";

/** What stewards have decided about the tags on single edges. */
export function Rules() {
  const { t } = useTranslation(["tags", "common"]);
  const can = useCan();
  const query = useQuery({
    queryKey: ["tag rules"],
    queryFn: () => body(api.GET("/api/v1/tag-rules")),
  });
  const [rules, more] = useShown(query.data?.rules ?? [], 100);
  const withdraw = ({ from, to, tag }: Schemas["TagRule"]) =>
    can("edit") && (
      <DestroyButton
        label={t("common:remove")}
        subject={to}
        warning={t("withdrawWarning")}
        destroy={() =>
          body(
            api.DELETE("/api/v1/tag-rules", {
              params: { query: { from: from ?? undefined, to, tag: tag ?? undefined } },
            }),
          )
        }
      />
    );
  return (
    <TagsFrame description={t("rulesHint")}>
      <Section flush>
        <Loaded query={query}>
          {() =>
            rules.length ? (
              <DataTable
                rows={rules}
                fields={[
                  {
                    title: t("from"),
                    cell: ({ from }) => (from ? <DatasetLink name={from} /> : t("common:all")),
                  },
                  { title: t("to"), cell: ({ to }) => <DatasetLink name={to} /> },
                  { title: t("tag"), cell: ({ tag }) => tag ?? t("common:all") },
                  { title: t("ruling"), cell: ({ effect }) => <Tag>{t(`effect.${effect}`)}</Tag> },
                  { title: t("common:field.actions"), cell: withdraw, width: 110 },
                ]}
              />
            ) : (
              <Empty icon={Scissors} title={t("noRules")} hint={t("noRulesHint")} />
            )
          }
        </Loaded>
        {more}
      </Section>
    </TagsFrame>
  );
}
