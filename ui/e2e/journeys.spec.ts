import { expect } from "@playwright/test";

import { PASSWORD, test } from "./fixtures";

test.describe("signed out", () => {
  test.use({ signedIn: false });

  test("signs in, searches in Chinese and traces a column", async ({ page }) => {
    await page.goto("/");
    await page.getByLabel("Username").fill("admin");
    await page.getByLabel("Password", { exact: true }).fill("not the password");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toHaveText("The username or password is wrong.");
    await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
    await page.keyboard.press("Enter");

    await page.getByRole("searchbox").fill("成交总额");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: /^ads_gmv_daycount shop/ }).click();
    await page.getByRole("link", { name: "gmv_amount", exact: true }).click();

    await expect(page.locator('[data-box="shop.ods_order_info"] [data-column]')).toHaveText([
      /final_amount/,
      /original_amount/,
    ]);
    const hop = page.locator(
      '[data-edge="shop.ods_order_info.final_amount > shop.dwd_fact_order_detail.split_final_amount"]',
    );
    await expect(hop).toContainText("round(o.final_amount * d.order_price");
    await expect(hop).toContainText(/ods_to_dwd_fact\.sh:\d+/);
    await hop.getByRole("button").click();
    await expect(page.locator("[data-lit]")).toContainText("round(o.final_amount");

    await page.reload();
    await expect(page.locator("[data-lit]")).toContainText("round(o.final_amount");
    await page.goBack();
    await expect(page.locator("[data-lit]")).toContainText("sum(order_amount)");
  });
});

test("finds the table for 活跃用户 by keyboard", async ({ page }) => {
  await page.goto("/jobs");
  await expect(page.getByRole("heading", { name: "Jobs" })).toBeVisible();
  await page.keyboard.press("/");
  await page.getByRole("textbox", { name: "Search" }).fill("活跃用户");
  await expect(page.getByRole("button", { name: /ads_active_user_count shop/ })).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("ads_active_user_count");
});

test("traces a report's number to MySQL", async ({ page }) => {
  await page.goto("/catalog");
  await page
    .getByRole("group", { name: "Kind" })
    .getByRole("button", { name: /^Chart/ })
    .click();
  await page.getByRole("link", { name: /^当日成交总额/ }).click();
  await page.getByRole("link", { name: "gmv", exact: true }).click();
  await expect(page.locator('[data-box="mysql:shop.order_info"] [data-column]')).toHaveText([
    /final_amount/,
    /original_amount/,
  ]);
  await expect(page.getByText("Complete", { exact: true })).toBeVisible();
});

test("finds where phone numbers land raw", async ({ page, server }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Tags" }).click();
  await page.getByRole("link", { name: "Suggestions" }).click();
  const untagged = "mysql:shop.order_info.consignee_tel";
  await page.getByRole("button", { name: `Accept ${untagged}` }).click();
  await expect(page.getByRole("link", { name: untagged })).toBeHidden();
  await page.getByRole("link", { name: "All tags" }).click();
  await page.getByRole("link", { name: "phone", exact: true }).click();
  await expect(
    page.getByRole("row", { name: /^shop\.dwd_dim_user_info_his\.phone_num/ }),
  ).toContainText("masked");
  await page.getByRole("link", { name: /^Raw copies/ }).click();
  await expect(page.getByRole("row", { name: /^shop\.dwd_dim_user_info_his/ })).toHaveCount(0);
  await page.getByRole("link", { name: "shop.ads_recall_user_list.contact_tel" }).click();
  await expect(page.locator('[data-column="contact_tel"]').getByRole("img")).toHaveAccessibleName(
    "phone",
  );
  // Other tests share this demo.
  await server.send("DELETE", `assets/${untagged}/tags/phone`);
});

test("shows what changed between a job's versions, and where SQL can't be parsed", async ({
  page,
  server,
}) => {
  await server.submit("daily/report.sql", "create table lab.report as select 1 as one;");
  await server.submit(
    "daily/report.sql",
    "create table lab.report as select 2 as two;\nselect '金额' from from;",
  );
  await page.goto("/jobs?project=tests");
  await page.getByRole("link", { name: "daily/report.sql" }).click();
  await page.getByRole("link", { name: /^Versions/ }).click();
  await expect(page.locator('[data-sign="-"]')).toContainText("1 as one");
  await expect(page.locator('[data-sign="+"]').first()).toContainText("2 as two");
  await page.getByRole("link", { name: /^Diagnostics/ }).click();
  await page.getByRole("link", { name: "report.sql:2" }).click();
  await expect(page.locator("[data-lit]")).toHaveText("select '金额' from from;");
});

test("shows markup in a comment as text", async ({ page, server }) => {
  const comment = "<img src=x onerror=alert(1)>";
  await server.submit(
    "markup.sql",
    `create table lab.markup (a int comment '${comment}') comment '${comment}';`,
  );
  await page.goto("/assets/lab.markup");
  await expect(page.getByText(comment)).toHaveCount(2);
});
