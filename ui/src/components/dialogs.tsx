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
export function DestroyButton(props: DestroyProps) {
  // A list may be read again meanwhile, and put another thing in this row.
  const [asked, setAsked] = useState<DestroyProps>();
  const close = (): void => setAsked(undefined);
  return (
    <>
      <RowButton
        color="red"
        c="var(--bad)"
        label={props.label}
        subject={props.subject}
        onClick={() => setAsked(props)}
      />
      {asked && (
        <Dialog title={`${asked.label} ${asked.subject}`} onClose={close}>
          <Form
            label={asked.label}
            color="red"
            onCancel={close}
            submit={() => asked.destroy().then(close)}
          >
            <Text>{asked.warning}</Text>
          </Form>
        </Dialog>
      )}
    </>
  );
}
