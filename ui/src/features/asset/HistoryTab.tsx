import { useNavigate, useSearch } from "@tanstack/react-router";

import { PageBody } from "@/components/Page";
import { Events } from "@/features/audit/Events";

import { useAsset } from "./useAsset";

const from = "/assets/$name/history";

export function HistoryTab() {
  const navigate = useNavigate({ from });
  return (
    <PageBody>
      <Events
        filters={{ asset: useAsset().name }}
        opened={useSearch({ from }).event}
        onOpen={(event) => void navigate({ search: { event }, resetScroll: false })}
      />
    </PageBody>
  );
}
