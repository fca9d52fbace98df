import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Refusal } from "./states";

interface Props {
  /** Sends the form. `value` reads an input by its name. */
  submit: (value: (name: string) => string) => Promise<unknown>;
  label: string;
  color?: string;
  /** For a form inside a page's text. */
  compact?: boolean;
  onCancel?: () => void;
  children: ReactNode;
}

/** A form that shows its progress, and keeps what was typed when it is refused. */
export function Form({ submit, label, color, compact, onCancel, children }: Props) {
  const { t } = useTranslation();
  const size = compact ? "xs" : "sm";
  const sending = useMutation({
    mutationFn: (data: FormData) => submit((name) => String(data.get(name) ?? "")),
    gcTime: 0,
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack gap={compact ? 6 : "md"}>
        {children}
        <Refusal error={sending.error} />
        <Group justify="end" grow={!onCancel} gap="xs" mt={compact ? 0 : 4}>
          {onCancel && (
            <Button variant="default" size={size} onClick={onCancel}>
              {t("cancel")}
            </Button>
          )}
          <Button type="submit" size={size} color={color} loading={sending.isPending}>
            {label}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/** The items of a list as people type it, with commas of either script. */
export function items(typed: string, separator = /[,，、\n]/): string[] {
  return typed
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** The items of an input that began as `before`. Left alone, it keeps those that hold commas whole. */
export const editedItems = (typed: string, before: string[] = []): string[] =>
  typed === before.join(", ") ? before : items(typed);

/** For inputs with several values, which may hold commas. `lines` reads them back. */
export const AS_LINES = { hiddenInputValuesDivider: "\n" };
export const lines = (value: string): string[] => items(value, /\r?\n/);

/** The name of the thing that a form makes, as `name`. */
export function NameInput({ initial }: { initial?: string }) {
  const { t } = useTranslation();
  return (
    <TextInput
      name="name"
      label={t("field.name")}
      autoComplete="off"
      required
      data-autofocus
      defaultValue={initial}
    />
  );
}
