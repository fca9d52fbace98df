import { createRouter } from "@tanstack/react-router";

import { finishSingleSignOn } from "@/api/session";
import { Failure, Loading, NoSuchPage } from "@/components/states";
import { accountRoutes } from "@/features/accounts/routes";
import { assetRoutes } from "@/features/asset/routes";
import { auditRoutes } from "@/features/audit/routes";
import { catalogRoutes } from "@/features/catalog/routes";
import { glossaryRoute } from "@/features/glossary/routes";
import { homeRoute } from "@/features/home/routes";
import { jobRoutes } from "@/features/jobs/routes";
import { policyRoutes } from "@/features/policies/routes";
import { qualityRoutes } from "@/features/quality/routes";
import { reviewRoutes } from "@/features/review/routes";
import { tagRoutes } from "@/features/tags/routes";
import { workbenchRoute } from "@/features/workbench/routes";

import { parseQuery, stringifyQuery } from "./params";
import { root } from "./root";

finishSingleSignOn();

export const router = createRouter({
  routeTree: root.addChildren([
    homeRoute,
    ...catalogRoutes,
    assetRoutes,
    ...jobRoutes,
    ...reviewRoutes,
    workbenchRoute,
    ...qualityRoutes,
    ...tagRoutes,
    glossaryRoute,
    ...policyRoutes,
    ...auditRoutes,
    ...accountRoutes,
  ]),
  parseSearch: parseQuery,
  stringifySearch: stringifyQuery,
  pathParamsAllowedCharacters: [":"],
  defaultPreload: "intent",
  scrollRestoration: true,
  scrollToTopSelectors: ["#content"],
  defaultPendingComponent: () => <Loading />,
  defaultErrorComponent: ({ error }) => <Failure error={error} retry={() => location.reload()} />,
  defaultNotFoundComponent: NoSuchPage,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
