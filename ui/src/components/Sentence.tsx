import { Code } from "@mantine/core";

/** A message of the server's, which puts names between backquotes. */
export function Sentence({ text }: { text: string }) {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}
