import { Alert, Checkbox, Stack, Text } from "@mantine/core";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { Dialog } from "@/components/dialogs";
import { FileInput } from "@/components/FileInput";
import { Form } from "@/components/Form";
import { ImportButton } from "@/components/ImportButton";
import { Sentence } from "@/components/Sentence";

export function RangerImport() {
  const { t } = useTranslation("policies");
  return <ImportButton label={t("ranger.title")} dialog={ImportDialog} />;
}

function ImportDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation("policies");
  const input = useRef<HTMLInputElement>(null);
  const [result, setResult] = useState<Schemas["Imported"]>();

  async function send(value: (name: string) => string): Promise<void> {
    const request = api.POST("/api/v1/policies/import", {
      params: { query: { skip_refused: !!value("skip") } },
      body: {},
      bodySerializer: () => input.current?.files?.[0],
    });
    setResult(await body(request));
  }

  return (
    <Dialog title={t("ranger.title")} onClose={onClose}>
      {!result ? (
        <Form label={t("ranger.send")} submit={send} onCancel={onClose}>
          <Text size="sm">{t("ranger.hint")}</Text>
          <FileInput ref={input} accept=".json,application/json" />
          <Checkbox name="skip" label={t("ranger.skip")} description={t("ranger.skipHint")} />
        </Form>
      ) : (
        <Stack gap="xs">
          <Alert variant="default">{t("ranger.done", { ...result })}</Alert>
          {result.refused.map(({ policy, reason }, index) => (
            <Alert key={index} color="red" p="xs" title={policy}>
              <Sentence text={reason} />
            </Alert>
          ))}
        </Stack>
      )}
    </Dialog>
  );
}
