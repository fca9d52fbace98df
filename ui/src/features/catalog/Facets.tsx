import { Stack } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { LAYERS } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { KindIcon, LayerTag, useLayerName } from "@/components/labels";
import { useShown } from "@/components/useShown";

import classes from "./catalog.module.css";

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
  return (
    <Stack>
      {FACETS.map((facet) => (
        <FacetList key={facet} facet={facet} counts={counts[facet]} />
      ))}
    </Stack>
  );
}

function FacetList({ facet, counts }: { facet: Facet; counts: Schemas["Count"][] }) {
  const { t } = useTranslation();
  const layerName = useLayerName();
  const chosen = useSearch({ from: "/catalog" })[facet];
  const navigate = useNavigate({ from: "/catalog" });
  const [shown, more] = useShown(counts, 12);
  if (!counts.length) return null;

  function label(name: string): ReactNode {
    if (facet === "layer")
      return (
        <>
          <LayerTag layer={name} />
          <span>{layerName(name)}</span>
        </>
      );
    if (facet !== "kind") return <span>{name}</span>;
    const kind = name as Schemas["AssetKind"];
    return (
      <>
        <KindIcon asset={{ kind }} size={15} />
        <span>{t(`kind.${kind}`)}</span>
      </>
    );
  }

  return (
    <div role="group" aria-label={t(`field.${facet}`)}>
      <div className={classes.facetTitle}>{t(`field.${facet}`)}</div>
      {shown.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          className={classes.facet}
          aria-pressed={name === chosen}
          onClick={() =>
            void navigate({
              search: (old) => ({ ...old, [facet]: name === chosen ? undefined : name }),
            })
          }
        >
          {label(name)}
          <small>{t("number", { count })}</small>
        </button>
      ))}
      {more}
    </div>
  );
}
