import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import classes from "./facets.module.css";
import { useShown } from "./useShown";

interface Props {
  title: string;
  values: { name: string; count?: number; depth?: number }[];
  label?: (name: string) => ReactNode;
  chosen: string | undefined;
  /** Choosing the chosen value lets go of it. */
  onChoose: (name: string | undefined) => void;
}

/** Values to narrow a list by, with their counts. */
export function FacetList({
  title,
  values,
  label = (name) => <span>{name}</span>,
  chosen,
  onChoose,
}: Props) {
  const { t } = useTranslation();
  const [shown, more] = useShown(values, 8);
  if (!values.length) return null;
  const hidden = values.slice(shown.length).filter(({ name }) => name === chosen);
  return (
    <div role="group" aria-label={title}>
      <div className={classes.facetTitle}>{title}</div>
      {[...shown, ...hidden].map(({ name, count, depth = 0 }) => (
        <button
          key={name}
          type="button"
          className={classes.facet}
          style={{ paddingLeft: 8 + depth * 16 }}
          aria-pressed={name === chosen}
          onClick={() => onChoose(name === chosen ? undefined : name)}
        >
          {label(name)}
          {count !== undefined && <small>{t("number", { count })}</small>}
        </button>
      ))}
      {more}
    </div>
  );
}

export function WithFacets({ facets, children }: { facets: ReactNode; children: ReactNode }) {
  return (
    <div className={`split ${classes.withFacets}`}>
      <div className={classes.facets}>{facets}</div>
      {children}
    </div>
  );
}
