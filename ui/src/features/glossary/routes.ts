import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { params, text } from "@/app/params";
import { root } from "@/app/root";

export const glossaryRoute = createRoute({
  getParentRoute: () => root,
  path: "/glossary",
  validateSearch: params({ q: text, category: text, term: text }),
  component: lazyRouteComponent(() => import("./GlossaryPage"), "GlossaryPage"),
});
