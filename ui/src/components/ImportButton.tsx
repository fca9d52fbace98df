import { Button } from "@mantine/core";
import { Upload } from "lucide-react";
import { useState, type ComponentType } from "react";

interface Props {
  label: string;
  dialog: ComponentType<{ onClose: () => void }>;
}

export function ImportButton({ label, dialog: Dialog }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="default"
        fw={500}
        leftSection={<Upload size={15} />}
        onClick={() => setOpen(true)}
      >
        {label}
      </Button>
      {isOpen && <Dialog onClose={() => setOpen(false)} />}
    </>
  );
}
