import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { oneOf, params, text, whole } from "@/app/params";
import { root } from "@/app/root";

import { STATUSES } from "./StatusTag";

const pages = () => import("./jobs");

export const jobRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/jobs",
    validateSearch: params({ q: text, project: text, status: oneOf(...STATUSES) }),
    component: lazyRouteComponent(pages, "JobsPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/jobs/runs",
    component: lazyRouteComponent(pages, "RunsPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/jobs/$project/$name",
    validateSearch: params({
      tab: oneOf("diagnostics", "versions", "runs"),
      file: text,
      line: whole,
      end: whole,
      revision: whole,
      version: whole,
    }),
    component: lazyRouteComponent(pages, "JobPage"),
  }),
] as const;
