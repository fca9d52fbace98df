import { useTranslation } from "react-i18next";

import { Tag } from "@/components/labels";

import { en } from "./messages";

export const ACTIONS = Object.entries(en.actions).flatMap(([noun, verbs]) =>
  Object.keys(verbs).map((verb) => `${noun}.${verb}`),
);

/** An action's name for people. One that has no translation is shown as the server spells it. */
export function useActionName(): (action: string) => string {
  const { t } = useTranslation("audit");
  return (action) => t(`actions.${action}`, { defaultValue: action });
}

export function ActionTag({ action }: { action: string }) {
  const name = useActionName();
  const color = /create$/.test(action)
    ? "good"
    : /(delete|drop|revoke|retire)$/.test(action)
      ? "bad"
      : "accent";
  return (
    <Tag color={`var(--${color})`} title={action}>
      {name(action)}
    </Tag>
  );
}
