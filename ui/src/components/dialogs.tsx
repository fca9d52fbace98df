import { Modal, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { RowButton } from "./buttons";
import { Form } from "./Form";

export function Dialog({
  title,
  size,
  onClose,
  children,
}: {
  title: string;
  size?: string;
  onClose: () => void;
  children: ReactNode;
}) {
  const { t } = useTranslation();
  return (
    <Modal
      opened
      size={size}
      title={title}
      onClose={onClose}
      closeButtonProps={{ "aria-label": t("close") }}
    >
      {children}
    </Modal>
  );
}

interface DestroyProps {
  label: string;
  subject: string;
  /** What will follow. */
  warning: string;
  destroy: () => Promise<unknown>;
}

/** A button for what can't be undone. It asks first. */
export function DestroyButton({ label, subject, warning, destroy }: DestroyProps) {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const title = `${label} ${subject}`;
  return (
    <>
      <RowButton
        color="red"
        c="var(--bad)"
        label={label}
        subject={subject}
        onClick={() => setAsking(true)}
      />
      {isAsking && (
        <Dialog title={title} onClose={close}>
          <Form label={label} color="red" onCancel={close} submit={() => destroy().then(close)}>
            <Text>{warning}</Text>
          </Form>
        </Dialog>
      )}
    </>
  );
}
