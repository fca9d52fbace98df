import { Search } from "lucide-react";
import type { ComponentProps } from "react";

import { UrlInput } from "./UrlInput";

/** Narrows the list below it. */
export function FilterInput({
  label,
  ...props
}: ComponentProps<typeof UrlInput> & { label: string }) {
  return (
    <UrlInput
      size="xs"
      w={240}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={14} />}
      {...props}
    />
  );
}
