import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";

import { test } from "./fixtures";

test("finds a failure's cause and what to rerun", async ({ page }) => {
  await page.goto("/assets/shop.ads_gmv_daycount");
  await page.getByRole("main").getByRole("link", { name: "Quality", exact: true }).click();
  await expect(page.getByText("It uses data that has failed a check upstream")).toBeVisible();
  await page.getByRole("link", { name: /shop\.ods_order_info\.final_amount/ }).click();

  await expect(page.getByText(/^It began in shop\.ods_order_info/)).toBeVisible();
  await expect(page.locator("tbody tr")).toHaveText([
    /^Cause.*order_amount_present.*12 of 213 rows fail/,
    /^Effect.*split_amount_present/,
  ]);
  await expect(page.getByRole("link", { name: "superset:销售看板" })).toBeVisible();
  await expect(page.locator("summary", { hasText: "First restore" })).toContainText(
    "shop.dwt_user_topic",
  );
  const steps = page.getByRole("list", { name: "What to rerun" }).getByRole("listitem");
  await expect(steps.first()).toContainText("hdfs_to_ods_db.sh");
  await expect(steps).toContainText([
    /ods_to_dwd_fact/,
    /dws_to_dwt/,
    /dwt_to_ads_sale/,
    /ads_to_mysql/,
  ]);
  await expect(steps.filter({ hasText: "dwt_to_ads_user" })).toHaveCount(0);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export the steps" }).click();
  const lines = readFileSync(await (await download).path(), "utf8").split("\r\n");
  expect(lines).toHaveLength((await steps.count()) + 1);
  expect(lines[1]).toMatch(/^\d{4}-\d\d-\d\d,shop,jobs\/hdfs_to_ods_db\.sh$/);

  await page.getByRole("link", { name: "Gate jobs/dwt_to_ads_sale.sh" }).click();
  await expect(page.getByText(/^It should not run/)).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "order_amount_present" }).click();
  await expect(page.locator("code", { hasText: "IS NULL" })).toContainText("final_amount");
  await page
    .getByRole("button", { name: /Passed · 0$/ })
    .first()
    .click();
  await page.reload();
  await expect(page.locator("section", { hasText: "Result for" })).toContainText(
    /0 of \d+ rows fail/,
  );
});

test("writes a rule, runs it and deletes it", async ({ page }) => {
  await page.goto("/assets/shop.ods_payment_info/quality");
  await page.getByRole("button", { name: "New rule" }).click();
  const dialog = page.getByRole("dialog");
  const save = dialog.getByRole("button", { name: "Save" });
  await dialog.getByLabel("Name").fill("order_id_unique");
  await dialog.getByLabel("Partition", { exact: true }).fill("dt = '${date}'");
  await dialog.getByLabel("Check", { exact: true }).selectOption("Range");
  await dialog.locator("[name='check.column']").fill("no_such_column");
  await dialog.getByLabel("Lowest value").fill("0");
  await save.click();
  await expect(dialog.getByRole("alert")).toHaveText("The name order_id_unique is taken.");
  await dialog.getByLabel("Name").fill("支付/金额 ≥ 0");
  await save.click();
  await expect(dialog.getByRole("alert")).toContainText("no_such_column");
  await dialog.locator("[name='check.column']").fill("total_amount");
  await page.keyboard.press("Tab");
  await save.click();

  await expect(page.getByRole("heading", { name: "支付/金额 ≥ 0" })).toBeVisible();
  await page.getByRole("button", { name: "Run now" }).click();
  await dialog.getByRole("button", { name: "Run", exact: true }).click();
  await expect(dialog.getByRole("status")).toHaveText("1 passed");
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/Passed0 of \d+ rows fail/]);

  await page.getByRole("button", { name: /^Delete/ }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("link", { name: "order_id_unique" })).toBeVisible();
  await expect(page.getByRole("link", { name: /^支付/ })).toHaveCount(0);
});

test("the editor keeps all that it was not asked to change", async ({ page, server }) => {
  const path = "quality/rules/kept";
  const checks = [
    { type: "allowed_values", column: "order_status", values: ["1001", 1002, "a, b"] },
    { type: "schema", types: { id: "bigint", dt: "date" } },
    {
      type: "accuracy",
      columns: ["id"],
      reference: {
        table: "shop.ods_order_detail",
        columns: ["order_id"],
        partition: "dt = '${date}'",
      },
    },
  ];
  for (const check of checks) {
    const rule = {
      name: "kept",
      table: "shop.ods_order_info",
      partition: "dt = '${date}'",
      check,
      threshold: { metric: "failed_share", min: 0, max: 0.01 },
      severity: "warning",
      allow_empty: true,
      on_write: false,
      schedule: { daily_at: "03:30:00", days_back: 0 },
      time_zone: "Asia/Shanghai",
      connection: "demo",
      owner: "engineer",
    };
    await server.send("PUT", path, rule);
    await page.goto(`/${path}`);
    await page.getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Description").fill("changed");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(await server.send("GET", path)).toHaveProperty("rule", {
      ...rule,
      description: "changed",
    });
  }
  await server.send("DELETE", path);
});

test("charts the verdicts of a rule that has no figures", async ({ page, server }) => {
  const results = [{ rule: "bare", table: "shop.ods_user_info", status: "passed" }];
  await server.send("POST", "quality/results", { results });
  await page.goto("/quality/rules/bare");
  await expect(page.getByRole("figure")).toContainText("Verdicts, with no figures");
  await expect(page.getByRole("figure").getByRole("button")).toContainText("Passed");
  await server.send("DELETE", "quality/rules/bare");
});

test("adds and deletes a webhook, and edits a connection", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  await page.goto("/quality/alerts");
  await page.getByRole("button", { name: "New webhook" }).click();
  await dialog.locator("[name=name]").fill("data-team");
  await dialog.getByLabel("Name of the URL's secret").fill("robot");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(
    page.getByRole("row", { name: /data-team DingTalk In the secret robot/ }),
  ).toBeVisible();
  await page.getByRole("button", { name: "Delete data-team" }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText(/^None yet/)).toBeVisible();

  await page.getByRole("link", { name: "Connections" }).click();
  await page.getByRole("button", { name: "Edit demo" }).click();
  await dialog.getByLabel("Timeout in seconds").fill("90");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: /^demo .* default 90 2/ })).toBeVisible();
});

test("follows an incident from home, and dismisses it", async ({ page, server }) => {
  const failure = {
    rule: "reported",
    table: "shop.ods_user_info",
    columns: ["email"],
    status: "failed",
  };
  await server.send("POST", "quality/results", { results: [failure] });
  await page.goto("/");
  await page.locator("a[href^='/quality/incidents/']", { hasText: failure.table }).click();
  await page.getByRole("link", { name: "See how it spreads" }).click();
  await expect(page.locator('[data-box="shop.ods_user_info"] [data-column]')).toHaveText([/email/]);
  await page.goBack();
  await page.getByRole("button", { name: /^Dismiss/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByText("Dismissed", { exact: true })).toBeVisible();
  await page.goto("/quality/incidents?state=dismissed");
  await expect(page.getByRole("link", { name: /shop\.ods_user_info\.email/ })).toBeVisible();
  await server.send("DELETE", "quality/rules/reported");
});
