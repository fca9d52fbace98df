import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";

import { download } from "./download";
import { Refusal } from "./states";

interface Props {
  label: string;
  name: string;
  disabled?: boolean;
  /** A link can't carry the session, so the file is fetched. */
  fetchFile: () => Promise<Blob>;
}

export function DownloadButton({ label, name, disabled, fetchFile }: Props) {
  const fetching = useMutation({ mutationFn: async () => download(name, await fetchFile()) });
  return (
    <>
      <Button
        variant="default"
        disabled={disabled}
        fw={500}
        leftSection={<Download size={15} />}
        loading={fetching.isPending}
        onClick={() => fetching.mutate()}
      >
        {label}
      </Button>
      <Refusal error={fetching.error} />
    </>
  );
}
