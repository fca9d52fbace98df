import { Fragment, type ReactNode } from "react";

import classes from "./components.module.css";

/** Labels and their values. A fact without a value is left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  const known = facts.filter(([, value]) => value);
  return (
    known.length > 0 && (
      <dl className={classes.facts}>
        {known.map(([label, value], index) => (
          <Fragment key={index}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    )
  );
}

/** A property or an attribute, which may be any JSON. */
export const valueText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);
