import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";

import { day, list, oneOf, params, text, whole } from "@/app/params";
import { root } from "@/app/root";

export const qualityPages = () => import("./quality");
const getParentRoute = () => root;

export const qualityRoutes = [
  createRoute({
    getParentRoute,
    path: "/quality",
    beforeLoad: () => {
      throw redirect({ href: "/quality/incidents", replace: true });
    },
  }),
  createRoute({
    getParentRoute,
    path: "/quality/incidents",
    validateSearch: params({ state: oneOf("resolved", "dismissed", "all") }),
    component: lazyRouteComponent(qualityPages, "IncidentsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/incidents/$id",
    component: lazyRouteComponent(qualityPages, "IncidentPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/rules",
    validateSearch: params({ q: text, status: oneOf("failed", "error", "not_run", "passed") }),
    component: lazyRouteComponent(qualityPages, "RulesPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/rules/$name",
    validateSearch: params({ metric: text, result: whole }),
    component: lazyRouteComponent(qualityPages, "RulePage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/runs",
    component: lazyRouteComponent(qualityPages, "RunsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/unchecked",
    component: lazyRouteComponent(qualityPages, "UncheckedPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/rerun",
    validateSearch: params({ table: text, columns: list, from: day, to: day, until: day }),
    component: lazyRouteComponent(qualityPages, "RerunPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/gate",
    validateSearch: params({ job: text, project: text, date: day, user: text }),
    component: lazyRouteComponent(qualityPages, "GatePage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/alerts",
    component: lazyRouteComponent(qualityPages, "AlertsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/quality/connections",
    component: lazyRouteComponent(qualityPages, "ConnectionsPage"),
  }),
] as const;
