import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { params, text, whole } from "@/app/params";
import { root } from "@/app/root";
import { readView } from "@/features/lineage/view";
import { qualityPages } from "@/features/quality/routes";

const pages = () => import("./asset");

const assetRoute = createRoute({
  getParentRoute: () => root,
  path: "/assets/$name",
  component: lazyRouteComponent(pages, "AssetPage"),
});

const tabs = [
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/",
    validateSearch: params({ q: text }),
    component: lazyRouteComponent(pages, "ColumnsTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/lineage",
    validateSearch: readView,
    component: lazyRouteComponent(() => import("@/features/lineage/LineageTab"), "LineageTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/joins",
    validateSearch: params({ depth: whole }),
    component: lazyRouteComponent(() => import("@/features/review/JoinsTab"), "JoinsTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/jobs",
    component: lazyRouteComponent(pages, "JobsTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/quality",
    component: lazyRouteComponent(qualityPages, "QualityTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/usage",
    validateSearch: params({ column: text, days: whole }),
    component: lazyRouteComponent(pages, "UsageTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/access",
    validateSearch: params({ column: text }),
    component: lazyRouteComponent(() => import("@/features/policies/AccessTab"), "AccessTab"),
  }),
  createRoute({
    getParentRoute: () => assetRoute,
    path: "/history",
    validateSearch: params({ event: whole }),
    component: lazyRouteComponent(pages, "HistoryTab"),
  }),
] as const;

export const assetRoutes = assetRoute.addChildren(tabs);
