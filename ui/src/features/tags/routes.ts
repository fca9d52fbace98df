import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { oneOf, params } from "@/app/params";
import { root } from "@/app/root";

const pages = () => import("./tags");

export const tagRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/tags",
    validateSearch: params({ tab: oneOf("suggestions", "rules") }),
    component: lazyRouteComponent(pages, "TagsPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/tags/$tag",
    validateSearch: params({ show: oneOf("origin", "raw", "masked", "hashed", "residual") }),
    component: lazyRouteComponent(pages, "TagPage"),
  }),
] as const;
