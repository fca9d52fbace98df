import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { LAYERS } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { termQuery } from "@/api/queries";
import { FacetList } from "@/components/FacetList";
import { KindIcon, LayerTag, useLayerName } from "@/components/labels";

const FACETS = [
  "layer",
  "source",
  "schema",
  "kind",
  "tag",
  "sensitive",
  "owner",
  "domain",
  "term",
  "table_kind",
  "mark",
  "label",
] as const;
type Facet = (typeof FACETS)[number];

export function Facets({ counts }: { counts: Schemas["SearchResults"]["facets"] }) {
  const { t } = useTranslation(["common", "catalog"]);
  const layerName = useLayerName();
  const search = useSearch({ from: "/catalog" });
  const navigate = useNavigate({ from: "/catalog" });
  const translated = (prefix: string) => (name: string) => (
    <span>{t(`${prefix}.${name}`, { defaultValue: name })}</span>
  );
  const labels: Partial<Record<Facet, (name: string) => ReactNode>> = {
    layer: (name) => (
      <>
        <LayerTag layer={name} />
        <span>{layerName(name)}</span>
      </>
    ),
    kind: (name) => (
      <>
        <KindIcon asset={{ kind: name as Schemas["AssetKind"] }} size={15} />
        {translated("kind")(name)}
      </>
    ),
    sensitive: translated("catalog:form"),
    table_kind: translated("tableKind"),
    mark: translated("mark"),
    term: (id) => <TermName id={id} />,
  };
  return FACETS.map((facet) => {
    const values = counts[facet]?.filter(({ name }) => name) ?? [];
    if (facet === "layer") values.sort((a, b) => LAYERS.indexOf(a.name) - LAYERS.indexOf(b.name));
    return (
      <FacetList
        key={facet}
        title={t(`field.${facet}`)}
        values={values}
        label={labels[facet]}
        chosen={search[facet]}
        onChoose={(name) => void navigate({ search: (old) => ({ ...old, [facet]: name }) })}
      />
    );
  });
}

function TermName({ id }: { id: string }) {
  return <span>{useQuery(termQuery(id)).data?.name ?? id}</span>;
}
