import { Link } from "@tanstack/react-router";
import {
  BadgeCheck,
  Box,
  ChartColumn,
  Columns3,
  Eye,
  Folder,
  LayoutDashboard,
  Radio,
  Shapes,
  Table2,
  User,
  Users,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { layerColor, type AssetSummary } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { en } from "@/i18n/messages";

import classes from "./components.module.css";

const ICONS: Record<Schemas["AssetKind"], LucideIcon> = {
  table: Table2,
  view: Eye,
  column: Columns3,
  path: Folder,
  topic: Radio,
  cube: Box,
  chart: ChartColumn,
  dashboard: LayoutDashboard,
  custom: Shapes,
};

export function KindIcon({
  asset,
  size = 16,
}: {
  asset: Pick<AssetSummary, "kind" | "layer">;
  size?: number;
}) {
  const Icon = ICONS[asset.kind];
  return <Icon size={size} style={{ color: layerColor(asset.layer), flex: "none" }} />;
}

/** A small coloured label. It is light enough for lists of thousands. */
export function Tag({
  color = "var(--muted)",
  title,
  children,
}: {
  color?: string;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span className={classes.tag} style={{ color }} title={title}>
      {children}
    </span>
  );
}

/** Whether a dataset is certified or deprecated. */
export function Standing({ profile }: { profile: Schemas["Profile"] }) {
  const { t } = useTranslation();
  return (
    <>
      {profile.certified && (
        <Tag color="var(--good)">
          <BadgeCheck size={11} />
          {t("mark.certified")}
        </Tag>
      )}
      {profile.deprecated && <Tag color="var(--warn)">{t("mark.deprecated")}</Tag>}
    </>
  );
}

/** The first of many short names. */
export function Names({ names, most = 12 }: { names: string[]; most?: number }) {
  return (
    <span className={classes.tags}>
      {names.slice(0, most).map((name) => (
        <Tag key={name}>{name}</Tag>
      ))}
      {names.length > most && (
        <Tag title={names.slice(most).join(", ")}>+{names.length - most}</Tag>
      )}
    </span>
  );
}

/** Users, and groups as `group:NAME`. */
export function Owners({ owners }: { owners: string[] }) {
  return (
    <span className={classes.tags}>
      {owners.map((owner) => (
        <Tag key={owner}>
          {owner.startsWith("group:") ? <Users size={11} /> : <User size={11} />}
          {owner.replace(/^group:/, "")}
        </Tag>
      ))}
    </span>
  );
}

export function useLayerName(): (layer: string) => string {
  const { t } = useTranslation();
  return (layer) => (layer in en.layer ? t(`layer.${layer as keyof typeof en.layer}`) : "");
}

export function LayerTag({ layer }: { layer?: string | null }) {
  return layer && <Tag color={layerColor(layer)}>{layer.toUpperCase()}</Tag>;
}

/** A dataset opens on its page, and a column on its trace. */
export function assetTarget(asset: AssetSummary) {
  const params = { name: asset.dataset };
  return asset.column
    ? ({ to: "/assets/$name/lineage", params, search: { column: asset.column } } as const)
    : ({ to: "/assets/$name", params } as const);
}

/** A column's full name leads to its trace. */
export function DatasetLink({ name }: { name: string }) {
  return (
    <Link to="/assets/$name" params={{ name }} className="link">
      {name}
    </Link>
  );
}

export function JobLink({ job }: { job: Schemas["JobName"] }) {
  return (
    <Link
      to="/jobs/$project/$name"
      params={{ project: job.project, name: job.name }}
      className="link path"
      title={`${job.project}: ${job.name}`}
    >
      <bdi>{job.name}</bdi>
    </Link>
  );
}

/** The first of many jobs, one a line. */
export function JobLinks({ jobs }: { jobs: Schemas["JobName"][] }) {
  return (
    <>
      {jobs.slice(0, 3).map((job) => (
        <div key={`${job.project}/${job.name}`} className="line">
          <JobLink job={job} />
        </div>
      ))}
      {jobs.length > 3 && `+${jobs.length - 3}`}
    </>
  );
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1) || path;

export function placeText({ file, line, end_line }: Schemas["Place"]): string {
  return `${file}:${line}${end_line > line ? `–${end_line}` : ""}`;
}

/** A file and its lines, which opens the job's script with them lit. */
export function PlaceLink({
  job,
  place,
  revision,
  isBrief,
}: {
  job: Schemas["JobName"];
  place: Schemas["Place"];
  revision?: number;
  /** Leaves out the folders. */
  isBrief?: boolean;
}) {
  const search = { file: place.file, line: place.line, end: place.end_line, revision };
  return (
    <Link
      to="/jobs/$project/$name"
      params={{ project: job.project, name: job.name }}
      search={search}
      className="link mono path"
      title={placeText(place)}
    >
      <bdi>{placeText(isBrief ? { ...place, file: fileName(place.file) } : place)}</bdi>
    </Link>
  );
}

export function Time({ value, brief }: { value: string; brief?: boolean }) {
  const { i18n } = useTranslation();
  return (
    <time dateTime={value} title={value} className={classes.time}>
      {new Date(value).toLocaleString(
        i18n.language,
        brief ? { month: "short", day: "numeric" } : { dateStyle: "medium", timeStyle: "short" },
      )}
    </time>
  );
}
