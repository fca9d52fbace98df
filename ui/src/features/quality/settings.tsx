// What connections and webhooks share: each is a name with settings, which an admin edits.
import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { RowButton } from "@/components/buttons";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { Form, NameInput } from "@/components/Form";

interface ActionsProps {
  name: string;
  warning: string;
  onEdit: () => void;
  destroy: () => Promise<unknown>;
}

export function RowActions({ name, onEdit, ...props }: ActionsProps) {
  const { t } = useTranslation();
  return (
    <Group gap={4} wrap="nowrap" ml={-8}>
      <RowButton label={t("edit")} subject={name} onClick={onEdit} />
      <DestroyButton label={t("delete")} subject={name} {...props} />
    </Group>
  );
}

interface DialogProps {
  /** Not given for a new one. */
  name?: string;
  newTitle: string;
  taken: string[];
  put: (name: string, value: (name: string) => string | undefined) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function SettingsDialog({ name, newTitle, taken, put, onClose, children }: DialogProps) {
  const { t } = useTranslation(["quality", "common"]);

  async function save(value: (name: string) => string): Promise<void> {
    const typed = value("name").trim();
    if (taken.some((other) => other.toLowerCase() === typed.toLowerCase()))
      throw new Error(t("taken", { name: typed }));
    await put(name ?? typed, (input) => value(input).trim() || undefined);
    onClose();
  }

  return (
    <Dialog title={name ? `${t("common:edit")} ${name}` : newTitle} size="lg" onClose={onClose}>
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        {!name && <NameInput />}
        {children}
      </Form>
    </Dialog>
  );
}
