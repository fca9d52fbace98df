import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, CircleHelp, OctagonX, TriangleAlert } from "lucide-react";

import { api, body } from "@/api/client";

export const HEALTH = {
  passed: { icon: CircleCheck, color: "var(--good)" },
  not_run: { icon: CircleDashed, color: "var(--muted)" },
  error: { icon: CircleHelp, color: "var(--warn)" },
  at_risk: { icon: TriangleAlert, color: "var(--warn)" },
  failed: { icon: OctagonX, color: "var(--bad)" },
};

/** What the checks say of datasets and columns. Those with no check and no risk are left out. */
export function useHealth(assets: string[], enabled = true) {
  return useQuery({
    queryKey: ["health", assets],
    queryFn: () => body(api.POST("/api/v1/quality/overlay", { body: { assets } })),
    placeholderData: keepPreviousData,
    enabled,
  });
}
