import { ActionIcon, Code, CopyButton, Group, Tooltip } from "@mantine/core";
import { Check, Copy as CopyIcon } from "lucide-react";
import { useTranslation } from "react-i18next";

export function Copy({ value }: { value: string }) {
  const { t } = useTranslation();
  // Browsers offer the clipboard only over HTTPS and on loopback.
  if (!isSecureContext) return null;
  return (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Tooltip label={t(copied ? "copied" : "copy")}>
          <ActionIcon variant="subtle" color="gray" size="sm" aria-label={t("copy")} onClick={copy}>
            {copied ? <Check size={14} /> : <CopyIcon size={14} />}
          </ActionIcon>
        </Tooltip>
      )}
    </CopyButton>
  );
}

export function CopyBlock({ value }: { value: string }) {
  return (
    <Group wrap="nowrap" align="start" gap={6} w="100%">
      <Code block flex={1} ta="left" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {value}
      </Code>
      <Copy value={value} />
    </Group>
  );
}
