import { Popover, Stack, Text } from "@mantine/core";
import { CircleCheck, TriangleAlert } from "lucide-react";
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { useShown } from "@/components/useShown";

import type { Graph } from "./graph";
import classes from "./lineage.module.css";
import { LINK_COLORS, LINK_DASHES } from "./Links";
import type { Scene } from "./scene";
import { useActions, useView } from "./useView";
import { depthOf } from "./view";

/** Says how much is shown, and whatever is cut off or not certain. */
export function StatusBar({ graph, scene }: { graph: Graph; scene: Scene }) {
  const { t } = useTranslation("lineage");
  const view = useView();
  const { change } = useActions();
  const nodes = [...graph.nodes.values()];
  const edges = [...graph.edges.values()];
  const isCut = nodes.some(({ more }) => more.size);
  const uncertain = edges.filter(({ certainty }) => certainty !== "certain").length;
  const folded = scene.boxes.reduce(
    (sum, box) => sum + (box.type === "group" ? box.members.length : 0),
    scene.leftOut,
  );
  const isWhole = !isCut && !uncertain && !graph.incompleteJobs.length;
  return (
    <div className={classes.status}>
      <span role="status">
        {t("datasets", { count: new Set(nodes.map(({ asset }) => asset.dataset)).size })} ·{" "}
        {t("edges", { count: edges.length })}
      </span>
      {isWhole && (
        <span data-tone="good">
          <CircleCheck size={13} />
          {t(edges.length ? "complete" : "isolated")}
        </span>
      )}
      {isCut && (
        <span>
          {t("cut")}
          {depthOf(view) !== "all" && (
            <button type="button" onClick={() => change({ depth: "all", expand: undefined })}>
              {t("followAll")}
            </button>
          )}
        </span>
      )}
      {folded > 0 && !view.table && <span>{t("folded", { count: folded })}</span>}
      {uncertain > 0 && (
        <span data-tone="warn">
          <TriangleAlert size={13} />
          {t("uncertain", { count: uncertain })}
        </span>
      )}
      {graph.incompleteJobs.length > 0 && <IncompleteJobs graph={graph} />}
      {!view.table && <Legend scene={scene} />}
    </div>
  );
}

function IncompleteJobs({ graph }: { graph: Graph }) {
  const { t } = useTranslation("lineage");
  const [jobs, more] = useShown(graph.incompleteJobs, 10);
  return (
    <Popover position="top-start" shadow="md" width={360} trapFocus returnFocus>
      <Popover.Target>
        <button type="button" data-tone="warn">
          <TriangleAlert size={13} />
          {t("incomplete", { count: graph.incompleteJobs.length })}
        </button>
      </Popover.Target>
      <Popover.Dropdown mah={360} style={{ overflowY: "auto" }}>
        <Stack gap={4}>
          <Text size="xs" c="dimmed">
            {t("incompleteHint")}
          </Text>
          {jobs.map((job) => (
            <Link
              key={`${job.project}/${job.name}`}
              to="/jobs/$project/$name"
              params={job}
              search={{ tab: "diagnostics" }}
              className="link"
            >
              {job.name}
            </Link>
          ))}
          {more}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function Legend({ scene }: { scene: Scene }) {
  const { t } = useTranslation("lineage");
  const { asOf, diff } = useView();
  const styles = !scene.isTrace
    ? []
    : (["value", "condition", "row"] as const).filter((style) =>
        scene.links.some((link) => link.style === style),
      );
  const changes = asOf && diff ? (["added", "removed", "changed"] as const) : [];
  const sample = (label: string, color: string, dash?: string) => (
    <span key={label}>
      <svg width={22} height={4} aria-hidden>
        <path
          d="M0 2H22"
          strokeWidth={2}
          strokeDasharray={dash}
          style={{ stroke: `var(${color})` }}
        />
      </svg>
      {label}
    </span>
  );
  return (
    <div className={classes.legend}>
      {styles.map((style) => sample(t(`style.${style}`), LINK_COLORS[style], LINK_DASHES[style]))}
      {scene.links.some((link) => link.isUncertain) &&
        sample(t("notCertain"), LINK_COLORS.uncertain)}
      {changes.map((change) => sample(t(`change.${change}`), LINK_COLORS[change]))}
    </div>
  );
}
