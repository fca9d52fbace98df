import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { Tags } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { tagsQuery } from "@/api/queries";
import { AddButton } from "@/components/buttons";
import { Tag } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { inTreeOrder } from "@/components/tree";
import { useShown } from "@/components/useShown";

import { Rules } from "./Rules";
import { Suggestions } from "./Suggestions";
import { lookOf } from "./TagChip";
import { TagDialog } from "./TagDialog";
import { TagsFrame } from "./TagsFrame";

export function TagsPage() {
  const { tab } = useSearch({ from: "/tags" });
  if (tab === "suggestions") return <Suggestions />;
  return tab === "rules" ? <Rules /> : <AllTags />;
}

type Row = Schemas["Tag"] & { depth: number };

function AllTags() {
  const { t } = useTranslation(["tags", "common"]);
  const can = useCan();
  const query = useQuery(tagsQuery);
  const [isAdding, setAdding] = useState(false);
  const [rows, more] = useShown(
    inTreeOrder(
      query.data?.tags ?? [],
      (tag) => tag.name,
      (tag) => tag.parents[0],
    ),
    100,
  );

  function name({ name, sensitive, depth }: Row) {
    const { color, icon: Icon } = lookOf({ sensitive, form: "raw" });
    return (
      <Group gap={8} pl={depth * 22} wrap="nowrap">
        <Icon size={15} style={{ color, flex: "none" }} />
        <Link to="/tags/$tag" params={{ tag: name }} className="link">
          <b>{name}</b>
        </Link>
        {sensitive && <Tag color={color}>{t("sensitive")}</Tag>}
      </Group>
    );
  }
  const count = (
    title: string,
    count: (tag: Row) => number,
    show?: "origin" | "raw" | "residual",
  ) => ({
    title,
    width: 110,
    cell: (tag: Row) =>
      count(tag) ? (
        <Link to="/tags/$tag" params={{ tag: tag.name }} search={{ show }} className="link">
          {t("common:number", { count: count(tag) })}
        </Link>
      ) : (
        "–"
      ),
  });

  return (
    <TagsFrame
      description={t("hint")}
      actions={can("edit") && <AddButton label={t("define")} onClick={() => setAdding(true)} />}
    >
      <Section flush>
        <Loaded query={query}>
          {() =>
            rows.length ? (
              <DataTable
                rows={rows}
                fields={[
                  { title: t("tag"), cell: name, width: "28%" },
                  { title: t("common:field.comment"), cell: (tag) => tag.description },
                  count(t("show.all"), (tag) => tag.assets),
                  count(t("show.origin"), (tag) => tag.assets - tag.inherited, "origin"),
                  count(t("show.raw"), (tag) => tag.raw, "raw"),
                  count(t("show.residual"), (tag) => tag.residual, "residual"),
                ]}
              />
            ) : (
              <Empty icon={Tags} title={t("noTags")} hint={t("noTagsHint")} />
            )
          }
        </Loaded>
        {more}
      </Section>
      {isAdding && <TagDialog onClose={() => setAdding(false)} />}
    </TagsFrame>
  );
}
