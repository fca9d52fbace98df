import { Link } from "@tanstack/react-router";
import type { Node, NodeProps } from "@xyflow/react";
import { ChevronDown, ChevronUp, Layers, Lock, Minus, Plus, Workflow } from "lucide-react";
import { memo, use, useState } from "react";
import { useTranslation } from "react-i18next";

import { isFile, layerColor } from "@/api/assets";
import { KindIcon } from "@/components/labels";
import { matches } from "@/components/matches";

import classes from "./canvas.module.css";
import type { Group } from "./folding";
import { BadgesContext } from "./overlays";
import { hasFilter, labelOf, type Box, type DatasetBox, type JobBox } from "./scene";
import { useActions } from "./useView";
import { toggled, type Side } from "./view";

/** A longer list of columns is narrowed by its filter. */
const MAX_LISTED = 100;

export type BoxData = {
  box: Box;
  centre: string;
  isCentre: boolean;
  isTrace: boolean;
  expand?: string[];
};

export const BoxNode = memo(function BoxNode({ data }: NodeProps<Node<BoxData>>) {
  const { box } = data;
  if (box.type === "job") return <Job box={box} />;
  if (box.type === "dataset" && box.nodes[0]?.hidden) return <Hidden id={box.id} />;
  return box.type === "group" ? <Folded box={box} /> : <Dataset {...data} box={box} />;
});

function Job({ box: { id, job } }: { box: JobBox }) {
  return (
    <Link
      to="/jobs/$project/$name"
      params={job}
      className={classes.job}
      data-box={id}
      title={job.name}
    >
      <Workflow size={14} />
      <span>{job.name.split("/").at(-1)}</span>
    </Link>
  );
}

function Hidden({ id }: { id: string }) {
  const { t } = useTranslation("lineage");
  return (
    <div
      className={classes.job}
      data-box={id}
      tabIndex={-1}
      style={{ borderStyle: "dashed", cursor: "auto" }}
    >
      <Lock size={14} />
      <span>{t("hidden")}</span>
    </div>
  );
}

function Folded({ box }: { box: Group }) {
  const { t } = useTranslation("lineage");
  const { change } = useActions();
  return (
    <button
      type="button"
      className={classes.group}
      data-box={box.id}
      onClick={() => change({ group: box.id, link: undefined })}
    >
      <Layers size={18} />
      <span>
        <b>{t(`more.${box.side}`, { count: box.members.length })}</b>
        <small>{t("groupHint")}</small>
      </span>
    </button>
  );
}

function Dataset({ box, centre, isCentre, isTrace, expand }: BoxData & { box: DatasetBox }) {
  const { t } = useTranslation("lineage");
  const { change, centreOn } = useActions();
  const { id, asset } = box;
  const [name, home] = labelOf(asset);

  // Room is short, so a description displaces a schema that is the centre's too.
  const isAtHome = centre.startsWith(`${home}.`);
  const comment = asset.column ? undefined : asset.comment;
  return (
    <div
      className={classes.box}
      data-box={id}
      data-centre={isCentre || undefined}
      data-change={box.change}
      tabIndex={-1}
      role="group"
      aria-label={id}
      style={{ borderLeftColor: layerColor(asset.layer) }}
    >
      <div className={classes.head}>
        <button
          type="button"
          className={classes.title}
          data-key="main"
          style={{ fontSize: Math.max(11.5, Math.min(14.5, 370 / name.length)) }}
          title={`${id}\n${t("centreHere")}`}
          onClick={() => centreOn(id)}
        >
          <KindIcon
            asset={
              asset.column ? { kind: isFile(asset) ? "path" : "table", layer: asset.layer } : asset
            }
            size={14}
          />
          <span>{name}</span>
        </button>
        <div className={classes.subtitle}>
          <span title={comment ?? undefined}>
            {[isAtHome && comment ? "" : home, comment].filter(Boolean).join(" · ")}
          </span>
          {box.change && <b>{t(`change.${box.change}`)}</b>}
          {!isTrace && asset.kind !== "path" && (
            <button
              type="button"
              data-key="columns"
              aria-expanded={!!box.columns}
              aria-label={t("columnsOf", { name: id })}
              onClick={() => change(({ open }) => ({ open: toggled(open, id) }))}
            >
              {t("columns")}
              {box.columns ? <ChevronUp size={12} /> : <ChevronDown size={12} />}
            </button>
          )}
        </div>
      </div>
      {box.rows.length > 0 && <TracedRows box={box} centre={centre} />}
      {box.columns && <ColumnList box={box} />}
      <BoxBadges name={id} />
      <Expander box={box} side="upstream" expand={expand} />
      <Expander box={box} side="downstream" expand={expand} />
    </div>
  );
}

/** They hang on the lower edge, so that an overlay moves nothing. */
function BoxBadges({ name }: { name: string }) {
  const badges = use(BadgesContext).get(name);
  const isCrowded = (badges ?? []).reduce((sum, { label }) => sum + label.length + 5, 0) > 36;
  return (
    badges && (
      <div className={classes.badges}>
        {badges.map(({ icon: Icon, color, label }, index) => (
          <span key={label} style={{ color }} title={label}>
            <Icon size={12} />
            <span hidden={index > 0 && isCrowded}>{label}</span>
          </span>
        ))}
      </div>
    )
  );
}

function Expander({ box, side, expand }: { box: DatasetBox; side: Side; expand?: string[] }) {
  const { t } = useTranslation("lineage");
  const { change } = useActions();
  const keysWhere = (test: (key: string, hasMore: boolean) => unknown): string[] =>
    box.nodes.flatMap(({ asset, more }) =>
      test(`${side}:${asset.name}`, more.has(side)) ? `${side}:${asset.name}` : [],
    );
  const closed = keysWhere((key, hasMore) => hasMore && !expand?.includes(key));
  const keys = closed.length ? closed : keysWhere((key) => expand?.includes(key));
  if (!keys.length) return null;
  const label = t(`${closed.length ? "expand" : "collapse"}.${side}`, { name: box.id });
  return (
    <button
      type="button"
      className={classes.expander}
      data-key={side}
      aria-label={label}
      title={label}
      onClick={() => change((view) => ({ expand: toggled(view.expand, ...keys) }))}
    >
      {closed.length ? <Plus size={13} /> : <Minus size={13} />}
    </button>
  );
}

function TracedRows({ box, centre }: { box: DatasetBox; centre: string }) {
  const { t } = useTranslation("lineage");
  return (
    <div className={classes.rows}>
      {box.rows.map(({ asset, change }) => (
        <Row
          key={asset.name}
          dataset={box.id}
          name={asset.column ?? ""}
          note={box.fields.get(asset.name)?.join(" ") ?? asset.comment}
          state={asset.name === centre ? "centre" : change}
        />
      ))}
      {box.hiddenRows > 0 && (
        <div className={classes.note}>{t("hiddenRows", { count: box.hiddenRows })}</div>
      )}
    </div>
  );
}

function ColumnList({ box }: { box: DatasetBox }) {
  const { t } = useTranslation("lineage");
  const [typed, setTyped] = useState("");
  const columns = box.columns ?? [];
  const found = columns.filter(({ name, comment }) => matches(typed, name, comment));
  const label = t("filterColumns", { count: columns.length });
  return (
    <>
      {hasFilter(box) && (
        <input
          type="search"
          className={`${classes.filter} nopan`}
          placeholder={label}
          aria-label={label}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      <div className={`${classes.rows} ${hasFilter(box) ? "nowheel nopan" : ""}`}>
        {found.slice(0, MAX_LISTED).map(({ name, comment, data_type }) => (
          <Row key={name} dataset={box.id} name={name} note={comment ?? data_type} />
        ))}
        {found.length > MAX_LISTED && (
          <div className={classes.note}>
            {t("unlistedRows", { count: found.length - MAX_LISTED })}
          </div>
        )}
        {!found.length && <div className={classes.note}>{t("noColumn")}</div>}
      </div>
    </>
  );
}

function Row({
  dataset,
  name,
  note,
  state,
}: {
  dataset: string;
  name: string;
  note?: string | null;
  state?: string;
}) {
  const { centreOn } = useActions();
  const badges = use(BadgesContext).get(`${dataset}.${name}`) ?? [];
  return (
    <button
      type="button"
      className={classes.row}
      data-state={state}
      data-column={name}
      title={[name, note, ...badges.map(({ label }) => label)].filter(Boolean).join("\n")}
      onClick={() => centreOn(dataset, name)}
    >
      <span>{name}</span>
      {badges.map(({ icon: Icon, color, label }) => (
        <Icon key={label} size={14} style={{ color }} role="img" aria-label={label} />
      ))}
      {badges[0] ? (
        <small style={{ color: badges[0].color }}>{badges[0].label}</small>
      ) : (
        <small>{note}</small>
      )}
    </button>
  );
}
