import { Group, SegmentedControl, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Merge } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { JobLinks } from "@/components/labels";
import { DataTable } from "@/components/Page";
import { Panes } from "@/components/Panes";
import { Expression } from "@/components/Sql";
import { Empty, Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";
import { useAsset } from "@/features/asset/useAsset";
import classes from "@/features/lineage/lineage.module.css";
import { SceneCanvas } from "@/features/lineage/SceneCanvas";
import { ActionsContext, type Actions } from "@/features/lineage/useView";

import { joinScene, mostJoined } from "./joinScene";

const from = "/assets/$name/joins";

export function JoinsTab() {
  const { t } = useTranslation("review");
  const asset = useAsset().name;
  const { depth = 1 } = useSearch({ from });
  const query = useQuery({
    queryKey: ["joins", asset, depth],
    queryFn: () => body(api.GET("/api/v1/joins", { params: { query: { asset, depth } } })),
    placeholderData: keepPreviousData,
  });
  return (
    <div className={classes.tab}>
      <Loaded query={query}>
        {(diagram) =>
          diagram.joins.length ? (
            <Diagram diagram={diagram} />
          ) : (
            <Empty icon={Merge} title={t("noJoins")} hint={t("noJoinsHint")} />
          )
        }
      </Loaded>
    </div>
  );
}

const conditionOf = ({ left, right, left_columns, right_columns }: Schemas["TableJoin"]): string =>
  left_columns
    .map((column, index) => `${left}.${column} = ${right}.${right_columns[index]}`)
    .join("\nand ");

function Diagram({ diagram }: { diagram: Schemas["JoinDiagram"] }) {
  const { t } = useTranslation(["review", "lineage", "jobs", "common"]);
  const { depth = 1 } = useSearch({ from });
  const navigate = useNavigate({ from });
  const scene = useMemo(() => joinScene(mostJoined(diagram)), [diagram]);
  const leftOut = diagram.tables.length - scene.boxes.length;
  const actions = useMemo(
    (): Actions => ({
      change() {},
      centreOn: (name) => void navigate({ params: { name }, search: true }),
    }),
    [navigate],
  );
  const [joins, more] = useShown(diagram.joins, 50);
  const list = (
    <>
      <div className={classes.paneHead}>
        <h2>{t("joins")}</h2>
        <Text size="xs" c="dimmed" truncate>
          {leftOut ? t("joinsDrawn", { count: leftOut }) : t("noJoinsHint")}{" "}
          {diagram.truncated && t("joinsCut")}
        </Text>
        <Group ml="auto" flex="none">
          <SegmentedControl
            size="xs"
            aria-label={t("lineage:depth")}
            value={depth}
            data={[1, 2, 3].map((count) => ({ value: count, label: t("lineage:hops", { count }) }))}
            onChange={(depth) => void navigate({ search: { depth } })}
          />
        </Group>
      </div>
      <div className={classes.scroller}>
        <DataTable
          rows={joins}
          fields={[
            { title: t("on"), cell: (join) => <Expression text={conditionOf(join)} /> },
            { title: t("jobs:statements"), cell: (join) => join.statements, width: 110 },
            {
              title: t("common:nav.jobs"),
              cell: (join) => <JobLinks jobs={join.jobs} />,
              width: "30%",
            },
          ]}
        />
        {more}
      </div>
    </>
  );
  return (
    <ActionsContext value={actions}>
      <Panes
        orientation="vertical"
        share={64}
        first={<SceneCanvas scene={scene} />}
        second={list}
      />
    </ActionsContext>
  );
}
