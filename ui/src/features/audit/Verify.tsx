import { Alert, Button, Stack, Text, TextInput } from "@mantine/core";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { CopyBlock } from "@/components/Copy";
import { Dialog } from "@/components/dialogs";
import { Form } from "@/components/Form";
import { Refusal } from "@/components/states";

interface Props {
  check: (head?: string) => Promise<Schemas["AuditVerdict"]>;
}

export function Verify({ check }: Props) {
  const { t } = useTranslation("audit");
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="default"
        fw={500}
        leftSection={<ShieldCheck size={15} />}
        onClick={() => setOpen(true)}
      >
        {t("verify")}
      </Button>
      {isOpen && <VerifyDialog check={check} onClose={() => setOpen(false)} />}
    </>
  );
}

function VerifyDialog({ check, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation("audit");
  const [verdict, setVerdict] = useState<Schemas["AuditVerdict"]>();
  const verify = (value: (name: string) => string) =>
    check(value("head").trim() || undefined).then(setVerdict);
  return (
    <Dialog title={t("verify")} size="lg" onClose={onClose}>
      {!verdict && (
        <Form label={t("verify")} submit={verify} onCancel={onClose}>
          <TextInput name="head" label={t("head")} description={t("headHint")} autoComplete="off" />
        </Form>
      )}
      {verdict?.fault && <Refusal error={new Error(verdict.fault)} />}
      {verdict && !verdict.fault && (
        <Stack>
          <Alert variant="default" icon={<ShieldCheck color="var(--good)" />}>
            {t("whole", { count: verdict.events })}
          </Alert>
          <Text size="sm">{t("keepHead")}</Text>
          <CopyBlock value={verdict.head} />
        </Stack>
      )}
    </Dialog>
  );
}
