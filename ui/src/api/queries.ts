// The reads that several features share.
import { queryOptions } from "@tanstack/react-query";

import { api, body, type Schemas } from "./client";
import type { paths } from "./schema";

export type QueryOf<Path extends keyof paths> = paths[Path] extends {
  get: { parameters: { query?: infer Query } };
}
  ? NonNullable<Query>
  : never;

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => body(api.GET("/api/v1/me")),
});

export const summaryQuery = queryOptions({
  queryKey: ["summary"],
  queryFn: () => body(api.GET("/api/v1/summary")),
});

export const searchQuery = (query: QueryOf<"/api/v1/search">) =>
  queryOptions({
    queryKey: ["search", query],
    queryFn: ({ signal }) => body(api.GET("/api/v1/search", { params: { query }, signal })),
    enabled: !!query.q?.trim(),
  });

export const assetQuery = (name: string, as_of?: string) =>
  queryOptions({
    queryKey: ["asset", name, as_of],
    queryFn: () =>
      body(api.GET("/api/v1/assets/{name}", { params: { path: { name }, query: { as_of } } })),
  });

export const jobQuery = ({ project, name }: Schemas["JobName"], as_of?: string) =>
  queryOptions({
    queryKey: ["job", project, name, as_of],
    queryFn: () =>
      body(
        api.GET("/api/v1/jobs/{project}/{name}", {
          params: { path: { project, name }, query: { as_of } },
        }),
      ),
  });

export const tagsQuery = queryOptions({
  queryKey: ["tags"],
  queryFn: () => body(api.GET("/api/v1/tags")),
});

export const glossaryQuery = (query: QueryOf<"/api/v1/glossary">) =>
  queryOptions({
    queryKey: ["glossary", query],
    queryFn: () => body(api.GET("/api/v1/glossary", { params: { query } })),
  });

export const termQuery = (id: string) =>
  queryOptions({
    queryKey: ["term", id],
    queryFn: () => body(api.GET("/api/v1/glossary/terms/{id}", { params: { path: { id } } })),
  });
