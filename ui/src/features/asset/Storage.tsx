import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { Facts } from "@/components/Facts";
import { JobLink, PlaceLink, placeText } from "@/components/labels";

function bytesText(bytes: number): string {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

export function Storage({ asset }: { asset: Schemas["Asset"] }) {
  const { t } = useTranslation(["asset", "common"]);
  const { name, place, origin } = asset;
  const { bytes, rows, partitions } =
    useQuery({
      queryKey: ["statistics", name],
      queryFn: () =>
        body(api.GET("/api/v1/assets/{name}/statistics", { params: { path: { name } } })),
    }).data ?? {};
  const definer = asset.defined_by.find((job) => job.name === place?.file);
  const writers = asset.written_by.slice(0, 5);
  const size = [bytes != null && bytesText(bytes), rows != null && t("rowCount", { count: rows })];
  return (
    <Facts
      facts={[
        [t("common:field.source"), asset.source],
        [t("knownFrom"), t(origin ? `origin.${origin}` : "origin.none")],
        [
          t("definedIn"),
          place && (definer ? <PlaceLink job={definer} place={place} isBrief /> : placeText(place)),
        ],
        [
          t("writtenBy"),
          writers.length > 0 && (
            <Stack gap={6}>
              {writers.map((job) => (
                <JobLink key={`${job.project}/${job.name}`} job={job} />
              ))}
              {asset.written_by.length > writers.length && "…"}
            </Stack>
          ),
        ],
        [
          t("partitionedBy"),
          asset.columns
            .filter((column) => column.is_partition)
            .map((column) => column.name)
            .join(", "),
        ],
        [
          t("partitionRange"),
          partitions &&
            [
              t("common:number", { count: partitions.count }),
              partitions.first && `${partitions.first} … ${partitions.last}`,
            ]
              .filter(Boolean)
              .join(" · "),
        ],
        [t("size"), size.filter(Boolean).join(" · ")],
        [t("format"), asset.format],
        [t("location"), asset.location && <span className="mono">{asset.location}</span>],
      ]}
    />
  );
}
