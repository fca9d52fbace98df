import { queryOptions } from "@tanstack/react-query";

import { api, body, named, type Schemas } from "@/api/client";
import { usePages } from "@/components/paging";

export const ruleQuery = (name: string) =>
  queryOptions({
    queryKey: ["quality rule", name],
    queryFn: () => body(api.GET("/api/v1/quality/rules/{name}", named(name))),
  });

export const incidentQuery = (id: number) =>
  queryOptions({
    queryKey: ["incident", id],
    queryFn: () => body(api.GET("/api/v1/quality/incidents/{id}", { params: { path: { id } } })),
  });

export const connectionsQuery = queryOptions({
  queryKey: ["quality connections"],
  queryFn: () => body(api.GET("/api/v1/quality/connections")),
});

export function useRules(table?: string) {
  return usePages<Schemas["StoredRuleList"]>(["quality rules", table], (after) =>
    body(api.GET("/api/v1/quality/rules", { params: { query: { table, after, limit: 1000 } } })),
  );
}

/** A rule's results, the latest first. */
export function useResults(rule: string) {
  return usePages<Schemas["QualityResultList"]>(["quality results", rule], (before) =>
    body(api.GET("/api/v1/quality/results", { params: { query: { rule, before, limit: 60 } } })),
  );
}
