import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { params, text } from "@/app/params";
import { root } from "@/app/root";

const pages = () => import("./policies");
const getParentRoute = () => root;

export const policyRoutes = [
  createRoute({
    getParentRoute,
    path: "/policies",
    validateSearch: params({ q: text, service: text }),
    component: lazyRouteComponent(pages, "PoliciesPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/policies/check",
    validateSearch: params({ user: text, asset: text, access: text }),
    component: lazyRouteComponent(pages, "CheckPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/policies/exposure",
    validateSearch: params({ user: text, tag: text }),
    component: lazyRouteComponent(pages, "ExposurePage"),
  }),
  createRoute({
    getParentRoute,
    path: "/policies/members",
    component: lazyRouteComponent(pages, "MembersPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/policies/$id",
    component: lazyRouteComponent(pages, "PolicyPage"),
  }),
] as const;
