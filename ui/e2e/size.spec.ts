import { expect } from "@playwright/test";
import { gzipSync } from "node:zlib";

import { test } from "./fixtures";

test("the first page loads at most 350 kB of compressed script", async ({ page }) => {
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    if (response.url().endsWith(".js")) scripts.push(response.body());
  });
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Lineage coverage" })).toBeVisible();
  const bytes = (await Promise.all(scripts)).reduce(
    (sum, script) => sum + gzipSync(script).length,
    0,
  );
  console.log(`${Math.round(bytes / 1000)} kB in ${scripts.length} scripts`);
  expect(scripts).not.toEqual([]);
  expect(bytes).toBeLessThanOrEqual(350_000);
});
