import { Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { termQuery } from "@/api/queries";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { Facts } from "@/components/Facts";
import { DatasetLink, Tag } from "@/components/labels";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";

import { TermDialog } from "./dialogs";

interface Props {
  id: string;
  categories: Schemas["GlossaryCategory"][];
  onClose: () => void;
}

export function TermDetails({ id, categories, onClose }: Props) {
  const { t } = useTranslation(["glossary", "common"]);
  const can = useCan();
  const query = useQuery(termQuery(id));
  const [isEditing, setEditing] = useState(false);
  const [assets, more] = useShown(query.data?.assets ?? [], 12);
  if (isEditing)
    return (
      <TermDialog term={query.data} categories={categories} onClose={() => setEditing(false)} />
    );
  const destroy = () =>
    body(api.DELETE("/api/v1/glossary/terms/{id}", { params: { path: { id } } })).then(onClose);
  return (
    <Dialog title={query.data?.name ?? id} size="lg" onClose={onClose}>
      <Loaded query={query}>
        {(term) => (
          <Stack>
            <Text style={{ whiteSpace: "pre-line" }}>{term.definition}</Text>
            <Facts
              facts={[
                [t("synonyms"), term.synonyms?.join(" · ")],
                [
                  t("categories"),
                  categories
                    .filter(({ id }) => term.categories?.includes(id))
                    .map(({ name }) => name)
                    .join(" · "),
                ],
                [
                  t("common:nav.tags"),
                  Object.keys(term.tags ?? {}).length > 0 && (
                    <Group gap={4}>
                      {Object.keys(term.tags ?? {}).map((tag) => (
                        <Link key={tag} to="/tags/$tag" params={{ tag }} className="bare">
                          <Tag color="var(--accent)">{tag}</Tag>
                        </Link>
                      ))}
                    </Group>
                  ),
                ],
                [
                  t("bound"),
                  assets.length ? (
                    <Stack gap={6}>
                      {assets.map((name) => (
                        <DatasetLink key={name} name={name} />
                      ))}
                      {more}
                    </Stack>
                  ) : (
                    t("unbound")
                  ),
                ],
              ]}
            />
            {can("edit") && (
              <Group justify="end" gap="xs">
                <DestroyButton
                  label={t("common:delete")}
                  subject={term.name ?? id}
                  warning={t("deleteWarning")}
                  destroy={destroy}
                />
                <Button variant="default" onClick={() => setEditing(true)}>
                  {t("common:edit")}
                </Button>
              </Group>
            )}
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}
