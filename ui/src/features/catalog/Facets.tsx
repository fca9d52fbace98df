import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { LAYERS } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { FacetList } from "@/components/FacetList";
import { KindIcon, LayerTag, useLayerName } from "@/components/labels";

const FACETS = ["layer", "kind", "source", "schema"] as const;
type Facet = (typeof FACETS)[number];
type Counts = Record<Facet, Schemas["Count"][]>;

function totals(counts: Schemas["Count"][]): Schemas["Count"][] {
  const sums = new Map<string, number>();
  for (const { name, count } of counts) if (name) sums.set(name, (sums.get(name) ?? 0) + count);
  return [...sums].map(([name, count]) => ({ name, count }));
}

export function countsOfCatalog(
  { layers, kinds, sources }: Schemas["Summary"],
  source?: string,
): Counts {
  const chosen = sources.filter(({ name }) => !source || name === source);
  return {
    layer: layers,
    kind: kinds,
    source: totals(
      sources.flatMap(({ name, schemas }) => schemas.map(({ count }) => ({ name, count }))),
    ),
    schema: totals(chosen.flatMap(({ schemas }) => schemas)),
  };
}

export function countsOfSearch({ facets }: Schemas["SearchResults"]): Counts {
  const by = (facet: Facet) => totals(facets[facet] ?? []);
  const layer = by("layer").sort((a, b) => LAYERS.indexOf(a.name) - LAYERS.indexOf(b.name));
  return { layer, kind: by("kind"), source: by("source"), schema: by("schema") };
}

export function Facets({ counts }: { counts: Counts }) {
  const { t } = useTranslation();
  const layerName = useLayerName();
  const search = useSearch({ from: "/catalog" });
  const navigate = useNavigate({ from: "/catalog" });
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
        <span>{t(`kind.${name as Schemas["AssetKind"]}`)}</span>
      </>
    ),
  };
  return FACETS.map((facet) => (
    <FacetList
      key={facet}
      title={t(`field.${facet}`)}
      values={counts[facet]}
      label={labels[facet]}
      chosen={search[facet]}
      onChoose={(name) => void navigate({ search: (old) => ({ ...old, [facet]: name }) })}
    />
  ));
}
