import { Button, type ButtonProps } from "@mantine/core";
import { Plus } from "lucide-react";

interface Props extends ButtonProps {
  label: string;
  onClick: () => void;
}

/** A page's main action. */
export function AddButton({ label, ...props }: Props) {
  return (
    <Button leftSection={<Plus size={16} />} {...props}>
      {label}
    </Button>
  );
}

/** An action in a table's row. `subject` tells it from those of other rows. */
export function RowButton({ label, subject, ...props }: Props & { subject?: string }) {
  return (
    <Button
      variant="subtle"
      size="compact-sm"
      fw={500}
      aria-label={subject && `${label} ${subject}`}
      {...props}
    >
      {label}
    </Button>
  );
}
