import { expect, test } from "vitest";

import { inChinese, PHRASES } from "./phrasebook";

const files = import.meta.glob<string>(
  ["../../../server/**/src/**/*.rs", "../../../server/src/**/*.rs"],
  {
    eager: true,
    query: "?raw",
    import: "default",
  },
);

/** A file's string literals, with `{}` for each value. Tests, panics and logs are left out. */
function literals(source: string): string[] {
  const code = source
    .replace(/#\[cfg\(test\)\][^]*/, "")
    .replace(/^\s*\/\/.*|'"'|(?:expect|tracing::\w+!)\([^;]*/gm, "");
  return [...code.matchAll(/"((?:\\[^]|[^"\\])*)"/g)].map(([, text = ""]) =>
    text
      .replace(/\\\n\s*/g, "")
      .replaceAll('\\"', '"')
      .replace(/\{\{|\}\}|\{[^{}]*\}/g, (mark) => ({ "{{": "{", "}}": "}" })[mark] ?? "{}"),
  );
}

test("a sentence is read through its parts, and names stay as they are", () => {
  expect(
    inChinese(
      "is at risk from shop.orders, where a job failed for 2024-05-01: 12 of 213 rows fail, a share of 0.0563, above the maximum of 0.01",
    ),
  ).toBe(
    "受 shop.orders 影响：a job 在 2024-05-01 未通过：213 行中有 12 行不合格，占比 0.0563，高于上限 0.01",
  );
  expect(inChinese('the policy "$& {2}" denies it, by the tag PII')).toBe(
    "策略“$& {2}”拒绝（依据标签 PII）",
  );
  expect(inChinese("At risk: a.b, a.c, and 13 more")).toBe("受影响：a.b, a.c 等，另有 13 个");
  expect(inChinese("Incident 3\nthe table is locked")).toBe("事件 3\nthe table is locked");
});

test("each phrase has the words that the server has today", () => {
  const written = Object.values(files)
    .flatMap(literals)
    .join("|")
    .replace(/ *(\{\}|\|) */g, "|");
  // The server may put a sentence together from two literals.
  const isWritten = (run: string) =>
    written.includes(run) ||
    [...run.matchAll(/ /g)].some(
      ({ index }) =>
        written.includes(`${run.slice(0, index)}|`) && written.includes(`|${run.slice(index + 1)}`),
    );
  const runs = PHRASES.flatMap(
    ({ words }) => words.join("|").match(/[a-z']+(?: [a-z']+){0,3}/gi) ?? [],
  );
  expect(runs.filter((run) => !isWritten(run))).toEqual([]);
});

test("each translation uses every value of its phrase", () => {
  const lossy = PHRASES.filter(
    ({ words, chinese }) => new Set(chinese.match(/(?<=\{\+?)\d(?=\})/g)).size !== words.length - 1,
  );
  expect(lossy).toEqual([]);
});

test("each sentence of a diagnostic, a finding or a verdict has a phrase", () => {
  const shown =
    /sql\/src\/(resolve|syntax|access)|jobs\/src\/(formats|linker|read|resolve|shell|tools)|review\/src\/lint\/(?!rules)|quality\/src\/(verdict|lineage)|access\/(statement|subject)|quality\/(gate|access)|insight\/unused/;
  const phrases = PHRASES.map(({ words }) => words.join("{}")).join("\n");
  const runs = Object.entries(files)
    .filter(([path]) => shown.test(path))
    .flatMap(([, source]) => literals(source))
    .flatMap((text) => text.match(/[a-z']+(?: [a-z']+){3,}/gi) ?? []);
  expect(runs.filter((run) => !phrases.includes(run))).toEqual([]);
});
