import { Button, CloseButton } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { RowButton } from "@/components/buttons";
import { FilterInput } from "@/components/FilterInput";
import { DatasetLink, LayerTag } from "@/components/labels";
import { matches } from "@/components/matches";
import { DataTable } from "@/components/Page";
import { useShown } from "@/components/useShown";

import { MAX_BOXES, type Group } from "./folding";
import type { Graph } from "./graph";
import classes from "./lineage.module.css";
import { useActions } from "./useView";

export function GroupPanel({ group, graph }: { group: Group; graph: Graph }) {
  const { t } = useTranslation(["lineage", "common"]);
  const { change } = useActions();
  const [typed, setTyped] = useState("");
  const assetOf = (name: string) => graph.nodes.get(name)?.asset;
  const [names, more] = useShown(
    group.members.filter((name) => matches(typed, name, assetOf(name)?.comment)),
    30,
  );
  const show = (name: string): void => change(({ show = [] }) => ({ show: [...show, name] }));
  const title = t(`more.${group.side}`, { count: group.members.length });
  return (
    <section className={classes.panel} aria-label={title}>
      <div className={classes.pane}>
        <div className={classes.paneHead}>
          <h2>{title}</h2>
          <FilterInput
            autoFocus
            label={t("filter")}
            value={typed}
            onChange={(typed = "") => setTyped(typed)}
          />
          {group.members.length < MAX_BOXES && (
            <Button variant="default" size="xs" onClick={() => show(group.id)}>
              {t("common:showAll", { count: group.members.length })}
            </Button>
          )}
          <CloseButton
            ml="auto"
            aria-label={t("common:close")}
            onClick={() => change({ group: undefined })}
          />
        </div>
        <div className={classes.scroller}>
          <DataTable
            rows={names}
            fields={[
              { title: t("common:field.name"), cell: (name) => <DatasetLink name={name} /> },
              {
                title: t("common:field.layer"),
                cell: (name) => <LayerTag layer={assetOf(name)?.layer} />,
              },
              { title: t("common:field.comment"), cell: (name) => assetOf(name)?.comment },
              {
                title: t("common:field.actions"),
                width: 160,
                cell: (name) => (
                  <RowButton
                    ml={-8}
                    label={t("addToGraph")}
                    subject={name}
                    onClick={() => show(name)}
                  />
                ),
              },
            ]}
          />
          {more}
        </div>
      </div>
    </section>
  );
}
