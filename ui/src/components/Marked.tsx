import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";

type Mark = Schemas["Mark"];

/** Where the words typed stand in a text, for lists that are filtered in the browser. */
function marksOf(text: string, typed: string): Mark[] {
  return typed
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const start = text.toLowerCase().indexOf(word);
      return { start, end: start < 0 ? 0 : start + word.length };
    })
    .sort((a, b) => a.start - b.start);
}

export function Marked({
  text,
  typed = "",
  marks = marksOf(text, typed),
}: {
  text: string;
  typed?: string;
  marks?: Mark[];
}) {
  const parts: ReactNode[] = [];
  let at = 0;
  for (const { start, end } of marks) {
    if (end <= at) continue;
    parts.push(
      text.slice(at, Math.max(at, start)),
      <mark key={end}>{text.slice(Math.max(at, start), end)}</mark>,
    );
    at = end;
  }
  return (
    <>
      {parts}
      {text.slice(at)}
    </>
  );
}
