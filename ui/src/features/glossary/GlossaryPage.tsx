import { Group, Text } from "@mantine/core";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { BookOpen, Folder } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { AddButton, RowButton } from "@/components/buttons";
import { FacetList, WithFacets } from "@/components/FacetList";
import { FilterInput } from "@/components/FilterInput";
import { Tag } from "@/components/labels";
import { Marked } from "@/components/Marked";
import { Page, Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty } from "@/components/states";
import { inTreeOrder } from "@/components/tree";

import { CategoryDialog, TermDialog } from "./dialogs";
import { TermDetails } from "./TermDetails";

const from = "/glossary";
type Category = Schemas["GlossaryCategory"];

export function GlossaryPage() {
  const { t } = useTranslation(["glossary", "common"]);
  const can = useCan();
  const { q, category, term } = useSearch({ from });
  const navigate = useNavigate({ from });
  const [dialog, setDialog] = useState<"term" | "category" | Category>();
  const close = (): void => setDialog(undefined);
  const query = usePages<Schemas["Glossary"]>(["glossary pages", q, category], (after) =>
    body(api.GET("/api/v1/glossary", { params: { query: { q, category, after } } })),
  );
  const { categories = [], revision } = query.data?.pages[0] ?? {};
  const chosen = categories.find(({ id }) => id === category);

  const name = ({ id, name = id, synonyms = [] }: Schemas["GlossaryTerm"]) => (
    <>
      <Link
        from={from}
        search={(old) => ({ ...old, term: id })}
        resetScroll={false}
        className="link"
      >
        <b>
          <Marked text={name} typed={q} />
        </b>
      </Link>
      <Text size="xs" c="dimmed">
        <Marked text={synonyms.join(" · ")} typed={q} />
      </Text>
    </>
  );
  const facets = (
    <>
      <FacetList
        title={t("categories")}
        values={inTreeOrder(
          categories,
          ({ id }) => id,
          ({ parent }) => parent,
        ).map(({ id, depth }) => ({ name: id, depth }))}
        label={(id) => (
          <>
            <Folder size={15} />
            <span>{categories.find((category) => category.id === id)?.name}</span>
          </>
        )}
        chosen={category}
        onChoose={(category) => void navigate({ search: { q, category } })}
      />
      {can("edit") && (
        <RowButton justify="start" label={t("addCategory")} onClick={() => setDialog("category")} />
      )}
    </>
  );
  const actions = (
    <Group gap="xs">
      {chosen && can("edit") && (
        <RowButton label={t("editCategory")} onClick={() => setDialog(chosen)} />
      )}
      <FilterInput
        label={t("filter")}
        value={q}
        onChange={(q) => void navigate({ search: { category, q }, replace: true })}
      />
    </Group>
  );

  return (
    <Page
      title={t("common:nav.glossary")}
      description={t("hint")}
      actions={can("edit") && <AddButton label={t("addTerm")} onClick={() => setDialog("term")} />}
    >
      <WithFacets facets={facets}>
        <Section
          title={chosen?.name ?? t("allTerms")}
          hint={chosen?.description}
          actions={actions}
          flush
        >
          <PagedTable
            query={query}
            rows={(page) => page.terms}
            fields={[
              { title: t("term"), cell: name, width: "26%" },
              {
                title: t("definition"),
                cell: (term) => <Marked text={term.definition ?? ""} typed={q} />,
              },
              {
                title: t("common:nav.tags"),
                cell: (term) => (
                  <Group gap={4}>
                    {Object.keys(term.tags ?? {}).map((tag) => (
                      <Tag key={tag} color="var(--accent)">
                        {tag}
                      </Tag>
                    ))}
                  </Group>
                ),
              },
              {
                title: t("bound"),
                cell: (term) => t("common:number", { count: term.asset_count }),
                width: 100,
              },
            ]}
            empty={<Empty icon={BookOpen} title={t("nothing")} hint={t("nothingHint")} />}
          />
        </Section>
      </WithFacets>
      {term && (
        <TermDetails
          id={term}
          categories={categories}
          onClose={() => void navigate({ search: { q, category }, resetScroll: false })}
        />
      )}
      {dialog === "term" ? (
        <TermDialog categories={categories} within={category} onClose={close} />
      ) : (
        dialog && (
          <CategoryDialog
            category={dialog === "category" ? undefined : dialog}
            categories={categories}
            revision={revision}
            onClose={close}
          />
        )
      )}
    </Page>
  );
}
