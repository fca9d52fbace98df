import { expect, test } from "vitest";

import { readRule } from "./ruleForm";
import { formatFigure, timeline, type Result, type Rule } from "./rules";

const read = (answers: Record<string, string>, before?: Rule, textColumns: string[] = []) =>
  readRule((name) => answers[name] ?? "", before, textColumns);

test("allowed values are numbers only where the column holds numbers", () => {
  const answers = { type: "allowed_values", "check.column": "code", "check.values": "1\n02\na" };
  expect(read(answers).check).toMatchObject({ values: [1, "02", "a"] });
  expect(read(answers, undefined, ["code"]).check).toMatchObject({ values: ["1", "02", "a"] });
});

test("a bound that was text stays text", () => {
  const check = { type: "range", column: "day", min: "20240101" } as const;
  const answers = { type: "range", "check.column": "day", "check.min": "20240101" };
  expect(read(answers, { name: "r", table: "a.b", check }).check).toEqual(check);
});

test("zero is a bound, and no bound is no threshold", () => {
  expect(read({ type: "row_count", metric: "total", min: "0" }).threshold).toEqual({
    metric: "total",
    min: 0,
  });
  expect(read({ type: "row_count", metric: "total" }).threshold).toBeUndefined();
});

test("a day that was checked again has its last result, in its own place", () => {
  const result = (id: number, date: string) => ({ id, date, is_daily: true }) as Result;
  const results = [result(3, "2024-05-01"), result(2, "2024-05-02"), result(1, "2024-05-01")];
  expect(timeline(results).map(({ id }) => id)).toEqual([3, 2]);
});

test("a small share is not rounded to none, nor a count at all", () => {
  expect(formatFigure("failed_share", 0.0000012)).toBe("0.00012%");
  expect(formatFigure("total", 1234567)).toBe("1,234,567");
});
