import { MultiSelect, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { tagsQuery } from "@/api/queries";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { AS_LINES, editedItems, Form, lines, NameInput } from "@/components/Form";

type Category = Schemas["GlossaryCategory"];

const choices = (categories: Category[]) =>
  categories.map(({ id, name = id }) => ({ value: id, label: name }));

interface TermProps {
  term?: Schemas["TermPage"];
  categories: Category[];
  /** The category that a new term starts in. */
  within?: string;
  onClose: () => void;
}

export function TermDialog({ categories, within, onClose, ...props }: TermProps) {
  const { t } = useTranslation(["glossary", "common"]);
  const [term] = useState(props.term);
  const tags = useQuery(tagsQuery).data?.tags.map(({ name }) => name);

  async function save(value: (name: string) => string): Promise<void> {
    const name = value("name").trim();
    await body(
      api.PUT("/api/v1/glossary/terms/{id}", {
        params: { path: { id: term?.id ?? name }, query: { revision: term?.revision } },
        body: {
          name,
          definition: value("definition").trim(),
          synonyms: editedItems(value("synonyms"), term?.synonyms),
          categories: lines(value("categories")),
          tags: Object.fromEntries(
            lines(value("tags")).map((tag) => [tag, term?.tags?.[tag] ?? {}]),
          ),
          extra: term?.extra,
        },
      }),
    );
    onClose();
  }

  return (
    <Dialog
      title={term ? `${t("common:edit")} ${term.name}` : t("addTerm")}
      size="lg"
      onClose={onClose}
    >
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        <NameInput initial={term?.name} />
        <Textarea
          name="definition"
          label={t("definition")}
          rows={3}
          defaultValue={term?.definition}
        />
        <TextInput
          name="synonyms"
          label={t("synonyms")}
          description={t("synonymsHint")}
          defaultValue={term?.synonyms?.join(", ")}
        />
        <MultiSelect
          name="categories"
          label={t("categories")}
          searchable
          data={choices(categories)}
          defaultValue={term?.categories ?? (within ? [within] : [])}
          {...AS_LINES}
        />
        <MultiSelect
          name="tags"
          label={t("common:nav.tags")}
          description={t("tagsHint")}
          searchable
          data={tags}
          defaultValue={Object.keys(term?.tags ?? {})}
          {...AS_LINES}
        />
      </Form>
    </Dialog>
  );
}

interface CategoryProps {
  category?: Category;
  categories: Category[];
  /** The revision at which `category` was read. */
  revision?: number;
  onClose: () => void;
}

export function CategoryDialog({ category, categories, onClose, ...props }: CategoryProps) {
  const { t } = useTranslation(["glossary", "common"]);
  const navigate = useNavigate();
  const [revision] = useState(category && props.revision);

  async function save(value: (name: string) => string): Promise<void> {
    const name = value("name").trim();
    await body(
      api.PUT("/api/v1/glossary/categories/{id}", {
        params: { path: { id: category?.id ?? name }, query: { revision } },
        body: {
          name,
          description: value("description").trim(),
          parent: value("parent") || undefined,
          extra: category?.extra,
        },
      }),
    );
    onClose();
  }

  async function destroy(id: string): Promise<void> {
    await body(api.DELETE("/api/v1/glossary/categories/{id}", { params: { path: { id } } }));
    await navigate({ to: "/glossary" });
    onClose();
  }

  return (
    <Dialog title={t(category ? "editCategory" : "addCategory")} onClose={onClose}>
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        <NameInput initial={category?.name} />
        <Textarea
          name="description"
          label={t("common:field.comment")}
          rows={2}
          defaultValue={category?.description}
        />
        <NativeSelect
          name="parent"
          label={t("parent")}
          data={[
            { value: "", label: t("common:none") },
            ...choices(categories.filter(({ id }) => id !== category?.id)),
          ]}
          defaultValue={category?.parent ?? ""}
        />
      </Form>
      {category && (
        <div style={{ position: "absolute", marginTop: -31 }}>
          <DestroyButton
            label={t("common:delete")}
            subject={category.name ?? category.id}
            warning={t("deleteWarning")}
            destroy={() => destroy(category.id)}
          />
        </div>
      )}
    </Dialog>
  );
}
