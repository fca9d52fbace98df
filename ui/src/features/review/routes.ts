import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { flag, oneOf, params, text, whole } from "@/app/params";
import { root } from "@/app/root";

const pages = () => import("./review");

export const reviewRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/jobs/worklist",
    validateSearch: params({
      owner: text,
      unowned: flag,
      category: oneOf("mistake", "schedule", "structure", "tuning"),
      rule: text,
    }),
    component: lazyRouteComponent(pages, "WorklistPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/jobs/unused",
    validateSearch: params({ days: whole, layer: text }),
    component: lazyRouteComponent(pages, "UnusedPage"),
  }),
] as const;
