import { Input } from "@mantine/core";
import type { Ref } from "react";
import { useTranslation } from "react-i18next";

export function FileInput(props: { ref: Ref<HTMLInputElement>; accept: string }) {
  const { t } = useTranslation("catalog");
  return <Input {...props} type="file" variant="unstyled" aria-label={t("file")} required />;
}
