import { Checkbox, Group, NativeSelect, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { LAYERS } from "@/api/assets";
import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { RowButton } from "@/components/buttons";
import { Facts } from "@/components/Facts";
import { Form, items, lines } from "@/components/Form";
import { JobLink, Owners, PlaceLink, placeText, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { TermLink } from "@/features/glossary/TermLink";
import { TermsInput } from "@/features/glossary/TermsInput";
import { AssetTags } from "@/features/tags/AssetTags";

import { editProfile } from "./profile";

type Asset = Schemas["Asset"];
const TABLE_KINDS: Schemas["TableKind"][] = ["fact", "dimension", "zipper"];

export function About({ asset }: { asset: Asset }) {
  const { t } = useTranslation(["asset", "common"]);
  const can = useCan();
  // The asset as it was when editing began.
  const [edited, setEdited] = useState<Asset>();
  const edit = can("edit") && !edited && (
    <RowButton
      mr={-8}
      label={t("common:edit")}
      subject={asset.name}
      onClick={() => setEdited(asset)}
    />
  );
  return (
    <Stack>
      <Section title={t("about")} actions={edit}>
        {edited ? (
          <ProfileForm asset={edited} onClose={() => setEdited(undefined)} />
        ) : (
          <Profile asset={asset} />
        )}
      </Section>
      <Section title={t("storage")}>
        <Storage asset={asset} />
      </Section>
    </Stack>
  );
}

const chips = (all: string[] | undefined, chip: (item: string) => ReactNode): ReactNode =>
  !!all?.length && <Group gap="0 4px">{all.map(chip)}</Group>;

function Profile({ asset: { name, profile, tags } }: { asset: Asset }) {
  const { t } = useTranslation(["asset", "common"]);
  const can = useCan();
  return (
    <Stack gap="sm">
      {profile.description && (
        <Text size="sm" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
          {profile.description}
        </Text>
      )}
      <Facts
        facts={[
          [
            t("common:field.owner"),
            profile.owners?.length ? (
              <Owners owners={profile.owners} />
            ) : (
              <Text span inherit c="dimmed">
                {t("common:noOwner")}
              </Text>
            ),
          ],
          [t("common:field.domain"), profile.domain],
          [
            t("common:field.table_kind"),
            profile.table_kind && t(`common:tableKind.${profile.table_kind}`),
          ],
          [t("grain"), profile.grain],
          [
            t("common:nav.tags"),
            (tags.length > 0 || can("edit")) && <AssetTags name={name} tags={tags} />,
          ],
          [t("common:field.term"), chips(profile.terms, (id) => <TermLink key={id} id={id} />)],
          [
            t("common:field.label"),
            chips(profile.labels, (label) => <Tag key={label}>{label}</Tag>),
          ],
          ...Object.entries(profile.properties ?? {}).map(([key, value]): [string, string] => [
            key,
            propertyText(value),
          ]),
        ]}
      />
    </Stack>
  );
}

const propertyText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);

/** The properties that `key = value` lines change. Null removes one. */
function changedProperties(typed: string, old: Record<string, unknown> = {}) {
  const changed = new Map<string, string | null>(Object.keys(old).map((key) => [key, null]));
  for (const line of lines(typed)) {
    const [key = "", ...rest] = line.split("=");
    changed.set(key.trim(), rest.join("=").trim());
  }
  const entries = [...changed].filter(
    ([key, value]) => !(key in old) || value !== oneLine(old[key]),
  );
  return entries.length ? { properties: Object.fromEntries(entries) } : {};
}

const oneLine = (value: unknown): string =>
  propertyText(value)
    .replace(/\s*\n\s*/g, " ")
    .trim();

function ProfileForm({
  asset: { name, revision, profile },
  onClose,
}: {
  asset: Asset;
  onClose: () => void;
}) {
  const { t } = useTranslation(["asset", "common"]);
  const save = (value: (name: string) => string) =>
    editProfile(name, revision, profile, {
      description: value("description").trim(),
      owners: items(value("owners")),
      domain: value("domain").trim(),
      layer: value("layer"),
      table_kind: TABLE_KINDS.find((kind) => kind === value("table_kind")),
      grain: value("grain").trim(),
      terms: lines(value("terms")),
      labels: items(value("labels")),
      certified: !!value("certified"),
      deprecated: !!value("deprecated"),
      ...changedProperties(value("properties"), profile.properties),
    }).then(onClose);
  const properties = Object.entries(profile.properties ?? {}).map(
    ([key, value]) => `${key} = ${oneLine(value)}`,
  );
  return (
    <Form compact label={t("common:save")} submit={save} onCancel={onClose}>
      <Textarea
        size="xs"
        name="description"
        label={t("common:field.comment")}
        rows={3}
        autoFocus
        defaultValue={profile.description}
      />
      <TextInput
        size="xs"
        name="owners"
        label={t("common:field.owner")}
        placeholder={t("ownersHint")}
        defaultValue={profile.owners?.join(", ")}
      />
      <TextInput
        size="xs"
        name="domain"
        label={t("common:field.domain")}
        defaultValue={profile.domain}
      />
      <Group grow gap="xs">
        <NativeSelect
          size="xs"
          name="layer"
          label={t("common:field.layer")}
          defaultValue={profile.layer}
          data={[
            { value: "", label: t("byName") },
            ...LAYERS.map((value) => ({ value, label: value.toUpperCase() })),
          ]}
        />
        <NativeSelect
          size="xs"
          name="table_kind"
          label={t("common:field.table_kind")}
          defaultValue={profile.table_kind ?? ""}
          data={[
            { value: "", label: t("common:none") },
            ...TABLE_KINDS.map((value) => ({ value, label: t(`common:tableKind.${value}`) })),
          ]}
        />
      </Group>
      <TextInput
        size="xs"
        name="grain"
        label={t("grain")}
        placeholder={t("grainHint")}
        defaultValue={profile.grain}
      />
      <TextInput
        size="xs"
        name="labels"
        label={t("common:field.label")}
        defaultValue={profile.labels?.join(", ")}
      />
      <TermsInput initial={profile.terms} />
      <Textarea
        size="xs"
        name="properties"
        label={t("properties")}
        placeholder={t("propertiesHint")}
        defaultValue={properties.join("\n")}
      />
      <Group my={4}>
        <Checkbox
          size="xs"
          name="certified"
          label={t("common:mark.certified")}
          defaultChecked={profile.certified}
        />
        <Checkbox
          size="xs"
          name="deprecated"
          label={t("common:mark.deprecated")}
          defaultChecked={profile.deprecated}
        />
      </Group>
    </Form>
  );
}

function bytesText(bytes: number): string {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

function Storage({ asset }: { asset: Asset }) {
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
