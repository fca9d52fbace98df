import { useSuspenseQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";

import type { Schemas } from "@/api/client";
import { assetQuery } from "@/api/queries";

/** The asset of the page. Its tabs are shown only once it has loaded. */
export function useAsset(): Schemas["Asset"] {
  return useSuspenseQuery(assetQuery(useParams({ from: "/assets/$name" }).name)).data;
}
