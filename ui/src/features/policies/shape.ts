// What a policy may hold, by the type of its service and its own kind.
import type { Schemas } from "@/api/client";

export type Policy = Schemas["Policy"];
export type Item = Schemas["PolicyItem"];
export type ServiceType = Schemas["ServiceType"];

/** In the order of `policyType`. */
export const KINDS = ["access", "mask", "filter"] as const;
export type Kind = (typeof KINDS)[number];
export const kindOf = (policy: Policy): Kind => KINDS[policy.policyType ?? 0] ?? "access";

export const LISTS = {
  access: ["policyItems", "allowExceptions", "denyPolicyItems", "denyExceptions"],
  mask: ["dataMaskPolicyItems"],
  filter: ["rowFilterPolicyItems"],
} as const;
export type List = (typeof LISTS)[Kind][number];

export const MASKS = [
  "MASK",
  "MASK_SHOW_LAST_4",
  "MASK_SHOW_FIRST_4",
  "MASK_HASH",
  "MASK_NULL",
  "MASK_DATE_SHOW_YEAR",
  "MASK_NONE",
  "CUSTOM",
] as const;

export const canRefine = (type: ServiceType): boolean => type === "hive" || type === "tag";

/** A tag's policy names accesses and masks with the type of service that they are for. */
export const prefixOf = (type: ServiceType): string => (type === "tag" ? "hive:" : "");

export function levelsOf(type: ServiceType, kind: Kind): string[] {
  const hive = kind === "filter" ? ["database", "table"] : ["database", "table", "column"];
  return { hive, hdfs: ["path"], metadata: ["dataset", "project", "job"], tag: ["tag"] }[type];
}

export function accessesOf(type: ServiceType): string[] {
  const own = {
    hive: ["select", "update", "create", "alter", "drop", "all"],
    hdfs: ["read", "write", "execute"],
    metadata: ["see"],
  };
  return type === "tag"
    ? Object.entries(own).flatMap(([of, names]) => names.map((name) => `${of}:${name}`))
    : own[type];
}

export function newItem(type: ServiceType, kind: Kind): Item {
  return {
    accesses: accessesOf(type)
      .slice(0, 1)
      .map((name) => ({ type: name })),
    ...(kind === "mask" && { dataMaskInfo: { dataMaskType: `${prefixOf(type)}MASK_NULL` } }),
  };
}

/** The policy as it is sent: a level without a value is none of its resource's. */
export function tidied(policy: Policy): Policy {
  const levels = Object.entries(policy.resources ?? {}).filter(([, level]) => level.values?.length);
  return { ...policy, resources: Object.fromEntries(levels) };
}
