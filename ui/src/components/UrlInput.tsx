import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState } from "react";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

/**
 * An input for a value that lives in the URL. While it has the focus it shows what is typed:
 * the URL changes later, which would move the caret and break an input method's composition.
 */
export function UrlInput({ value, onChange, ...props }: Props) {
  const [draft, setDraft] = useState<string>();
  const send = useDebouncedCallback((typed: string) => onChange(typed || undefined), 150);
  const [seen, setSeen] = useState(value);
  const [isTyping, setTyping] = useState(false);
  if (value !== seen) {
    setSeen(value);
    if (!isTyping) setDraft(undefined);
  }
  return (
    <TextInput
      {...props}
      value={draft ?? value ?? ""}
      onBlur={() => setTyping(false)}
      onChange={({ currentTarget }) => {
        setTyping(true);
        setDraft(currentTarget.value);
        send(currentTarget.value);
      }}
    />
  );
}
