import { expect, test } from "vitest";

import { toCsv } from "./download";

test("a spreadsheet takes no cell for a formula", async () => {
  const csv = await toCsv(["name"], [["=1+1\nx"], ["@a"], ["订单"]]).text();
  expect(csv).toBe(`name\r\n"'=1+1\nx"\r\n"'@a"\r\n订单`);
});
