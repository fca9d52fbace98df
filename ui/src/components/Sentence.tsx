import { Code } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { inChinese } from "@/i18n/phrasebook";

const asItIs = (text: string): string => text;

/** Puts a message of the server's into the reader's language. */
export function useSentence(): (text: string) => string {
  return useTranslation().i18n.language === "en" ? asItIs : inChinese;
}

/** A message of the server's, which puts names between backquotes. */
export function Sentence({ text = "" }: { text?: string }) {
  return useSentence()(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}
