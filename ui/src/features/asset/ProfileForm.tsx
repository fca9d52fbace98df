import { Checkbox, Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { LAYERS } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { valueText } from "@/components/Facts";
import { editedItems, Form, lines } from "@/components/Form";
import { TermsInput } from "@/features/glossary/TermsInput";

import { editProfile } from "./profile";

const TABLE_KINDS: Schemas["TableKind"][] = ["fact", "dimension", "zipper"];

/** The properties that `key = value` lines change. Null removes one. */
function changedProperties(typed: string, old: Record<string, unknown> = {}) {
  const changed = new Map<string, string | null>(Object.keys(old).map((key) => [key, null]));
  for (const line of lines(typed)) {
    // A key that is there may hold an `=` itself.
    const known = Object.keys(old).find((key) => line.startsWith(`${key} =`));
    const key = known ?? line.split("=")[0] ?? "";
    changed.set(key.trim(), line.slice(key.length).replace(/^ ?=/, "").trim());
  }
  const entries = [...changed].filter(
    ([key, value]) => !(key in old) || value !== oneLine(old[key]),
  );
  return entries.length ? { properties: Object.fromEntries(entries) } : {};
}

const oneLine = (value: unknown): string =>
  valueText(value)
    .replace(/\s*\n\s*/g, " ")
    .trim();

export function ProfileForm({
  asset: { name, revision, profile },
  onClose,
}: {
  asset: Schemas["Asset"];
  onClose: () => void;
}) {
  const { t } = useTranslation(["asset", "common"]);
  const save = (value: (name: string) => string) =>
    editProfile(name, revision, profile, {
      description: value("description").trim(),
      owners: editedItems(value("owners"), profile.owners),
      domain: value("domain").trim(),
      layer: value("layer"),
      table_kind: TABLE_KINDS.find((kind) => kind === value("table_kind")),
      grain: value("grain").trim(),
      terms: lines(value("terms")),
      labels: editedItems(value("labels"), profile.labels),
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
