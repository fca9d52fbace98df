import { Group, Select, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { tagsQuery } from "@/api/queries";
import { Dialog } from "@/components/dialogs";
import { Form, items } from "@/components/Form";

import { ArrivalDialog } from "./ArrivalDialog";
import { TagChip } from "./TagChip";

interface Props {
  /** The full name of the dataset or column. */
  name: string;
  isColumn?: boolean;
  tags: Schemas["AssetTag"][];
}

/** An asset's tags. Each opens on where it came from, and a steward can add one. */
export function AssetTags({ name, isColumn, tags }: Props) {
  const { t } = useTranslation("tags");
  const can = useCan();
  const [opened, setOpened] = useState<string>();
  const [isAdding, setAdding] = useState(false);
  return (
    <Group gap="0 4px" my={-2}>
      {tags.map((tag) => (
        <button key={tag.name} type="button" className="bare" onClick={() => setOpened(tag.name)}>
          <TagChip tag={tag} />
        </button>
      ))}
      {can("edit") && (
        <button
          type="button"
          className="quiet"
          aria-label={t("addTo", { name })}
          onClick={() => setAdding(true)}
        >
          <Plus size={14} />
        </button>
      )}
      {opened && <ArrivalDialog name={name} tag={opened} onClose={() => setOpened(undefined)} />}
      {isAdding && <AddDialog name={name} isColumn={isColumn} onClose={() => setAdding(false)} />}
    </Group>
  );
}

/** The attributes that a tag declares, with those of the tags above it. */
function attributesOf(name: string | null, tags: Schemas["Tag"][]): Schemas["TagAttribute"][] {
  const family = new Set([name]);
  const byName = new Map<string, Schemas["TagAttribute"]>();
  for (const member of family) {
    const tag = tags.find((tag) => tag.name === member);
    for (const parent of tag?.parents ?? []) family.add(parent);
    for (const attribute of tag?.attributes ?? [])
      if (!byName.has(attribute.name)) byName.set(attribute.name, attribute);
  }
  return [...byName.values()];
}

function AddDialog({ name, isColumn, onClose }: Omit<Props, "tags"> & { onClose: () => void }) {
  const { t } = useTranslation(["tags", "common"]);
  const known = useQuery(tagsQuery).data?.tags ?? [];
  const [tag, setTag] = useState<string | null>(null);
  const attributes = attributesOf(tag, known);

  async function add(value: (name: string) => string): Promise<void> {
    const given = attributes
      .map(({ name }) => [name, value(`attribute ${name}`)])
      .filter(([, value]) => value);
    await body(
      api.PUT("/api/v1/assets/{name}/tags/{tag}", {
        params: { path: { name, tag: tag ?? "" } },
        body: { fields: items(value("fields")), attributes: Object.fromEntries(given) },
      }),
    );
    onClose();
  }

  return (
    <Dialog title={t("addTo", { name })} onClose={onClose}>
      <Form label={t("common:add")} submit={add} onCancel={onClose}>
        <Stack gap={4}>
          <Select
            label={t("tag")}
            searchable
            required
            data-autofocus
            data={known.map(({ name }) => name)}
            nothingFoundMessage={t("defineFirst")}
            value={tag}
            onChange={setTag}
          />
          <Text size="xs" c="dimmed">
            {t("flows")}
          </Text>
        </Stack>
        {attributes.map(({ name, required, values }) => {
          const props = { name: `attribute ${name}`, label: name, required };
          return values?.length ? (
            <Select key={name} {...props} searchable data={values} />
          ) : (
            <TextInput key={name} {...props} />
          );
        })}
        {isColumn && (
          <TextInput
            name="fields"
            label={t("fields")}
            description={t("fieldsHint")}
            placeholder="$.common.imei"
          />
        )}
      </Form>
    </Dialog>
  );
}
