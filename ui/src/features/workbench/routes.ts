import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { flag, oneOf, params, text } from "@/app/params";
import { root } from "@/app/root";

export const DIALECTS = [
  "hive",
  "spark",
  "trino",
  "impala",
  "flink",
  "mysql",
  "postgres",
  "doris",
  "starrocks",
  "clickhouse",
  "bigquery",
  "snowflake",
  "oracle",
  "tsql",
] as const;

export const workbenchRoute = createRoute({
  getParentRoute: () => root,
  path: "/workbench",
  validateSearch: params({
    dialect: oneOf(...DIALECTS),
    schema: text,
    script: flag,
    /** The column whose path alone is drawn. */
    focus: text,
    rows: flag,
    tab: oneOf("access"),
    /** Whose access is checked. */
    user: text,
  }),
  component: lazyRouteComponent(() => import("./WorkbenchPage"), "WorkbenchPage"),
});
