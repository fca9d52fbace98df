import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { day, params, text, whole } from "@/app/params";
import { root } from "@/app/root";

export const auditRoute = createRoute({
  getParentRoute: () => root,
  path: "/audit",
  validateSearch: params({
    asset: text,
    actor: text,
    action: text,
    from: day,
    to: day,
    event: whole,
  }),
  component: lazyRouteComponent(() => import("./AuditPage"), "AuditPage"),
});
