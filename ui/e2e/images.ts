// Takes the screenshots in the docs.
import { expect } from "@playwright/test";
import { join } from "node:path";

import { test } from "./fixtures";

const DRAFT = `select
    u.user_level,
    count(distinct o.user_id) as buyers,
    sum(o.final_amount) as sales,
    max(u.phone_num) as contact
from dwd_fact_order_info o
left join dwd_dim_user_info_his u on o.user_id = u.user_id
where u.end_date = '9999-12-31'
group by u.user_level`;

/** Each picture's page, and something that is there once it has loaded. */
const PICTURES = {
  lineage: ["/assets/shop.ads_gmv_daycount/lineage?column=gmv_amount&foldTmp=true", "[data-lit]"],
  overlays: [
    "/assets/shop.dws_user_action_daycount/lineage?overlay=quality&overlay=tags",
    "[data-drawn]",
  ],
  workbench: [
    `/workbench?schema=shop&user=analyst#text=${encodeURIComponent(DRAFT)}`,
    "[data-column]",
  ],
  incident: ["/quality/incidents/1", "table"],
  home: ["/", "section a"],
};

test.use({
  viewport: { width: 1680, height: 880 },
  deviceScaleFactor: 1.25,
  contextOptions: { reducedMotion: "reduce" },
});

for (const [name, [path, loaded]] of Object.entries(PICTURES)) {
  test(name, async ({ page }) => {
    await page.goto(path, { waitUntil: "networkidle" });
    await expect(page.locator(loaded).first()).toBeVisible();
    await page.screenshot({ path: join(import.meta.dirname, `../../docs/images/${name}.png`) });
  });
}
