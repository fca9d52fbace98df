import { CloseButton, Pill } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { shortName } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { jobQuery } from "@/api/queries";
import { PlaceLink, placeText, Tag } from "@/components/labels";
import { Expression, Script } from "@/components/Sql";
import { Empty, Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import { EraseEdge } from "./DrawEdge";
import { distanceOf, type Graph, type GraphEdge, type GraphNode } from "./graph";
import classes from "./lineage.module.css";
import { LINK_COLORS } from "./Links";
import { useActions, useView } from "./useView";

type Hop = Schemas["Hop"];
const STEP = 40;

interface Props {
  graph: Graph;
  edges: GraphEdge[];
  chosen?: string;
  isTrace: boolean;
}

/** Edges with their expressions, and beside them the script of the one that is chosen. */
export function HopsPanel({ graph, edges, chosen, isTrace }: Props) {
  const { t } = useTranslation(["lineage", "common"]);
  const { change } = useActions();
  const { field } = useView();
  const [picked, setPicked] = useState<Hop>();
  const sorted = inReadingOrder(edges, graph);
  const [shown, more] = useShown(sorted, STEP);
  const edge =
    sorted.find((edge) => (isTrace ? edge.id === chosen : picked && edge.hops.includes(picked))) ??
    sorted[0];
  const hop = edge?.hops.find((hop) => hop === picked) ?? edge?.hops[0];

  function pick(edge: GraphEdge, hop: Hop): void {
    setPicked(hop);
    if (isTrace) change({ link: edge.id });
  }

  const title = t(isTrace ? "howComputed" : "howWritten");
  return (
    <section className={classes.panel} aria-label={title}>
      <div className={classes.pane}>
        <div className={classes.paneHead}>
          <h2>{title}</h2>
          <Tag>{t("edges", { count: edges.length })}</Tag>
          {isTrace && field && (
            <Pill
              withRemoveButton
              onRemove={() => change({ field: undefined })}
              removeButtonProps={{
                "aria-label": t("wholeColumn"),
                "aria-hidden": false,
                tabIndex: 0,
              }}
            >
              {t("onlyField", { field })}
            </Pill>
          )}
          {!isTrace && (
            <CloseButton
              ml="auto"
              aria-label={t("common:close")}
              onClick={() => change({ link: undefined })}
            />
          )}
        </div>
        <div className={classes.scroller}>
          <ol className={classes.edges}>
            {(edge && !shown.includes(edge) ? [edge, ...shown] : shown).map((item) => (
              <EdgeItem
                key={item.id + item.hops[0]?.job.name}
                graph={graph}
                edge={item}
                current={item === edge ? hop : undefined}
                onPick={(hop) => pick(item, hop)}
              />
            ))}
          </ol>
          {more}
        </div>
      </div>
      {edge && hop && <HopScript hop={hop} revision={edge.revision} />}
    </section>
  );
}

/** From the centre outwards, upstream first; values before conditions, and self-reads last. */
function inReadingOrder(edges: GraphEdge[], { nodes }: Graph): GraphEdge[] {
  const isUp = (edge: GraphEdge): number => Number(edge.sides.has("upstream"));
  const step = (edge: GraphEdge): number => distanceOf(nodes.get(isUp(edge) ? edge.to : edge.from));
  const minor = ({ from, to, kind }: GraphEdge): number =>
    ["identity", "transformation", "aggregation"].includes(kind) ? Number(from === to) : 2;
  return edges.toSorted((a, b) => isUp(b) - isUp(a) || step(a) - step(b) || minor(a) - minor(b));
}

interface ItemProps {
  graph: Graph;
  edge: GraphEdge;
  current?: Hop;
  onPick: (hop: Hop) => void;
}

function EdgeItem({ graph, edge, current, onPick }: ItemProps) {
  const { t } = useTranslation(["lineage", "jobs"]);
  const { change } = useActions();
  const isFirstHop = distanceOf(graph.nodes.get(edge.from)) === 0;
  const item = useRef<HTMLLIElement>(null);
  const isChosen = !!current;
  useEffect(() => {
    if (isChosen) item.current?.scrollIntoView({ block: "nearest" });
  }, [isChosen]);
  const masking =
    edge.hops.every((hop) => hop.masking === "masked" || hop.masking === "hashed") &&
    edge.hops[0]?.masking;
  return (
    <li ref={item} className={classes.edge} data-edge={edge.id} data-chosen={isChosen || undefined}>
      <div className={classes.ends}>
        <End node={graph.nodes.get(edge.from)} />
        {edge.fields.map((field) => (
          <button
            key={field}
            type="button"
            className="bare"
            disabled={!isFirstHop}
            title={isFirstHop ? t("traceField") : undefined}
            onClick={() => change({ field, link: undefined })}
          >
            <Tag color="var(--layer-dwd)">{field}</Tag>
          </button>
        ))}
        <ArrowRight size={13} />
        {edge.from === edge.to ? (
          <Tag color="var(--layer-dwt)">{t("selfRead")}</Tag>
        ) : (
          <End node={graph.nodes.get(edge.to)} />
        )}

        {(masking === "masked" || masking === "hashed") && (
          <Tag color="var(--good)">{t(`masking.${masking}`)}</Tag>
        )}
        {edge.certainty !== "certain" && (
          <Tag color="var(--warn)">{t(`certainty.${edge.certainty}`)}</Tag>
        )}
        {edge.change && (
          <Tag color={`var(${LINK_COLORS[edge.change]})`}>{t(`change.${edge.change}`)}</Tag>
        )}
        <EraseEdge edge={edge} />
      </div>
      {edge.hops.map((hop, index) => (
        <button
          key={index}
          type="button"
          className={classes.hop}
          aria-pressed={hop === current}
          onClick={() => onPick(hop)}
        >
          {hop.expression ? (
            <Expression text={hop.expression} />
          ) : (
            <span>{t(`jobs:statement.${hop.statement}`)}</span>
          )}
          {hop.kind !== "table" && <Tag>{t(`kind.${hop.kind}`)}</Tag>}
          <span className="path" title={placeText(hop.place)}>
            <bdi>{placeText(hop.place)}</bdi>
          </span>
        </button>
      ))}
    </li>
  );
}

function End({ node }: { node?: GraphNode }) {
  const { t } = useTranslation("lineage");
  if (!node || node.hidden) return <i>{t("hidden")}</i>;
  const { asset } = node;
  return (
    <span title={asset.name}>
      {asset.column ? (
        <>
          <i>{shortName(asset)}.</i>
          <b>{asset.column}</b>
        </>
      ) : (
        <b>{asset.name}</b>
      )}
    </span>
  );
}

function HopScript({ hop: { job, place }, revision }: { hop: Hop; revision: number }) {
  const { t } = useTranslation("jobs");
  const { asOf } = useView();
  const query = useQuery(jobQuery(job, String(revision)));
  return (
    <div className={classes.pane}>
      <div className={classes.paneHead}>
        <h2>{t("script")}</h2>
        <PlaceLink job={job} place={place} revision={asOf ? revision : undefined} />
      </div>
      <Loaded query={query}>
        {({ files }) => {
          const file = files.find(({ name }) => name === place.file);
          return file ? (
            <Script
              name={file.name}
              text={file.text}
              from={place.line}
              to={place.end_line}
              maxHeight="100%"
            />
          ) : (
            <Empty title={t("noScript")} />
          );
        }}
      </Loaded>
    </div>
  );
}
