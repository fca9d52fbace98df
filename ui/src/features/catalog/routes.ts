import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { oneOf, params, text } from "@/app/params";
import { root } from "@/app/root";

const kind = oneOf("table", "view", "path", "topic", "cube", "chart", "dashboard", "custom");

export const catalogRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/catalog",
    validateSearch: params({
      q: text,
      kind,
      layer: text,
      source: text,
      schema: text,
      tag: text,
      sensitive: text,
      owner: text,
      domain: text,
      term: text,
      table_kind: text,
      mark: text,
      label: text,
    }),
    component: lazyRouteComponent(() => import("./CatalogPage"), "CatalogPage"),
  }),
] as const;
