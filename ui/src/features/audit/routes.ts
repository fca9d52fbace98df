import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { day, oneOf, params, text, whole } from "@/app/params";
import { root } from "@/app/root";

const pages = () => import("./audit");
const shared = { asset: text, from: day, to: day };

export const auditRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/audit",
    validateSearch: params({ ...shared, actor: text, action: text, event: whole }),
    component: lazyRouteComponent(pages, "AuditPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/audit/decisions",
    validateSearch: params({ ...shared, user: text, result: oneOf("allowed", "denied") }),
    component: lazyRouteComponent(pages, "DecisionsPage"),
  }),
] as const;
