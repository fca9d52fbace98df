import {
  ActionIcon,
  Checkbox,
  Group,
  Input,
  MultiSelect,
  Stack,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { tagsQuery } from "@/api/queries";
import { RowButton } from "@/components/buttons";
import { Dialog } from "@/components/dialogs";
import { AS_LINES, editedItems, Form, lines, NameInput } from "@/components/Form";

interface Props {
  tag?: Schemas["Tag"];
  /** The revision at which `tag` was read. */
  revision?: number;
  onClose: () => void;
}

export function TagDialog({ tag, onClose, ...props }: Props) {
  const { t } = useTranslation(["tags", "common"]);
  const others =
    useQuery(tagsQuery)
      .data?.tags.map(({ name }) => name)
      .filter((name) => name !== tag?.name) ?? [];
  const [revision] = useState(props.revision);
  const [rows, setRows] = useState(() =>
    (tag?.attributes ?? []).map((attribute, key) => ({ ...attribute, key })),
  );

  async function save(value: (name: string) => string): Promise<void> {
    const name = tag?.name ?? value("name").trim();
    if (others.some((other) => other.toLowerCase() === name.toLowerCase()))
      throw new Error(t("taken", { name }));
    const settings = {
      description: value("description").trim(),
      sensitive: !!value("sensitive"),
      parents: lines(value("parents")),
      attributes: rows.map(({ key, values }) => ({
        name: value(`name ${key}`).trim(),
        values: editedItems(value(`values ${key}`), values),
        required: !!value(`required ${key}`),
      })),
    };
    await body(
      api.PUT("/api/v1/tags/{tag}", {
        params: { path: { tag: name }, query: { revision } },
        body: settings,
      }),
    );
    onClose();
  }

  return (
    <Dialog
      title={tag ? `${t("common:edit")} ${tag.name}` : t("define")}
      size="lg"
      onClose={onClose}
    >
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        {!tag && <NameInput />}
        <Textarea
          name="description"
          label={t("common:field.comment")}
          rows={2}
          defaultValue={tag?.description}
        />
        <Checkbox
          name="sensitive"
          label={t("sensitive")}
          description={t("sensitiveHint")}
          defaultChecked={tag?.sensitive}
        />
        <MultiSelect
          name="parents"
          label={t("parents")}
          searchable
          data={others}
          defaultValue={tag?.parents}
          {...AS_LINES}
        />
        <Stack gap={6} align="start">
          <Input.Label labelElement="div">{t("attributes")}</Input.Label>
          {rows.map(({ key, name, values, required }) => (
            <Group key={key} gap="xs" wrap="nowrap" w="100%">
              <TextInput
                name={`name ${key}`}
                aria-label={t("common:field.name")}
                placeholder={t("common:field.name")}
                required
                w={140}
                defaultValue={name}
              />
              <TextInput
                name={`values ${key}`}
                aria-label={t("values")}
                placeholder={t("values")}
                flex={1}
                defaultValue={values?.join(", ")}
              />
              <Checkbox name={`required ${key}`} label={t("required")} defaultChecked={required} />
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={t("common:remove")}
                onClick={() => setRows(rows.filter((row) => row.key !== key))}
              >
                <X size={15} />
              </ActionIcon>
            </Group>
          ))}
          <RowButton
            ml={-8}
            label={t("addAttribute")}
            onClick={() => setRows([...rows, { name: "", key: (rows.at(-1)?.key ?? 0) + 1 }])}
          />
        </Stack>
      </Form>
    </Dialog>
  );
}
