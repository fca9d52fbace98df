import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { agedDemo, test as base } from "./fixtures";

const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const server = await agedDemo(40);
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

test("sees what fed a report last month", async ({ page, server }) => {
  const name = "jobs/dwt_to_ads_sale.sh";
  const script = readFileSync(join(import.meta.dirname, "../../examples/shop", name), "utf8");
  await server.send("POST", "jobs", {
    project: "shop",
    name,
    script: script.replace("sum(order_amount),", "sum(payment_amount),"),
  });
  const feeders = page.locator('[data-box="shop.dws_user_action_daycount"] [data-column]');

  await page.goto("/assets/shop.ads_gmv_daycount");
  await page.getByRole("link", { name: "gmv_amount", exact: true }).click();
  await expect(feeders).toHaveText([/^payment_amount/]);

  await page.getByRole("button", { name: "Go back in time" }).click();
  await page.getByRole("menuitem", { name: "A month ago" }).click();
  await expect(feeders).toHaveText([/^order_amount/]);
  await expect(page.locator("[data-lit]")).toContainText("sum(order_amount)");

  await page.getByLabel("Compare with today").click();
  await expect(page.locator('[data-box="shop.ods_order_detail"]')).toContainText("Removed since");
  await expect(page.locator('[data-box="shop.ods_payment_info"]')).toContainText("Added since");

  await page.goBack();
  await page.getByRole("button", { name: "Go back in time" }).click();
  await page.getByRole("menuitem", { name: /^Before version 2/ }).click();
  await expect(page.getByRole("button", { name: /^As of revision/ })).toBeVisible();
  await expect(feeders).toHaveText([/^order_amount/]);
});
