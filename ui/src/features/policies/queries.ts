import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";

export const servicesQuery = queryOptions({
  queryKey: ["policy services"],
  queryFn: () => body(api.GET("/api/v1/policy-services")),
});

export const groupsQuery = queryOptions({
  queryKey: ["groups"],
  queryFn: () => body(api.GET("/api/v1/groups")),
});

export const rolesQuery = queryOptions({
  queryKey: ["roles"],
  queryFn: () => body(api.GET("/api/v1/roles")),
});
