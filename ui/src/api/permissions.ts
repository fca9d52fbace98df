import { useQuery } from "@tanstack/react-query";

import type { Schemas } from "./client";
import { meQuery } from "./queries";

/** Decides only what is offered. The server decides what is allowed. */
const ROLES = {
  read: ["admin", "steward", "auditor", "viewer"],
  edit: ["admin", "steward"],
  inspect: ["admin", "steward", "auditor"],
  audit: ["admin", "auditor"],
  administer: ["admin"],
} satisfies Record<string, Schemas["Role"][]>;

export type Permission = keyof typeof ROLES;

export function useCan(): (permission: Permission) => boolean {
  const role = useQuery(meQuery).data?.role;
  return (permission) => ROLES[permission].some((allowed) => allowed === role);
}
