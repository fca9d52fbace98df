import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("sees who could read ID numbers, and who did", async ({ page }) => {
  await page.goto("/assets/shop.ods_user_info");
  await page.getByRole("link", { name: "Access" }).click();
  await page.getByRole("combobox", { name: "The whole table" }).fill("id_card");
  await page.getByRole("option", { name: /^id_card/ }).click();

  const origin = page.getByRole("row", { name: /^shop.ods_user_info.id_card/ });
  await expect(origin).toContainText(/support\s*customer lookup\s*Last 4 shown/);
  await expect(origin).not.toContainText("marketing");
  await expect(
    page.getByRole("row", { name: /^shop.dwd_dim_user_info_his.id_card/ }),
  ).toContainText("marketing");
  await expect(page.getByRole("row", { name: /^marketing/ })).toContainText("id_card");
});

test("previews a policy, saves it, and is told why a user is denied", async ({ page }) => {
  await page.goto("/policies");
  await page.getByRole("button", { name: "New policy" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("no GMV");
  await page.getByRole("button", { name: "Add Deny" }).click();
  const typed = { Database: "shop", Table: "ads_gmv_daycount", Column: "*", Users: "finance" };
  for (const [name, value] of Object.entries(typed)) {
    await page.getByRole("combobox", { name }).fill(value);
    await page.keyboard.press("Enter");
  }
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("row", { name: /^finance shop.ads_gmv_daycount/ })).toContainText(
    "Denied",
  );
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: /^no GMV/ })).toContainText(
    "shop › ads_gmv_daycount › *",
  );

  await page.getByRole("link", { name: "Why can or can't" }).click();
  await page.getByRole("textbox", { name: "User" }).fill("finance");
  await page.getByRole("textbox", { name: "Asset" }).fill("shop.ads_gmv_daycount.dt");
  await page.getByRole("button", { name: "Check" }).click();
  await expect(page.getByRole("status")).toContainText("Denied");
  await expect(page.getByRole("status").getByRole("link")).toHaveText("no GMV");
});

test("a new raw copy of phone numbers is in the exposure report", async ({ page, server }) => {
  await server.submit(
    "calls.sql",
    "create table shop.ads_call_list as select phone_num from shop.ods_user_info",
  );
  await page.goto("/policies/exposure");
  const copy = page.getByRole("row", { name: /^shop.ads_call_list.phone_num/ });
  await expect(copy).toContainText("marketing");
  await expect(copy).not.toContainText("analyst");
});

test("imports Ranger's export, and is told which policy is refused", async ({ page }) => {
  const policy = (name: string, more = {}) => ({
    service: "hive",
    name,
    resources: { database: { values: [name] } },
    policyItems: [{ users: ["finance"], accesses: [{ type: "select" }] }],
    ...more,
  });
  const policies = [policy("ledger"), policy("payroll", { zoneName: "hr" })];
  await page.goto("/policies");
  await page.getByRole("button", { name: "Import from Ranger" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.locator("[type=file]").setInputFiles({
    name: "export.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify({ policies })),
  });
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(dialog.getByRole("alert")).toContainText("nothing was loaded");
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(dialog.getByRole("alert")).toHaveText([/Policies: 1/, /payroll.*security zone/]);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("row", { name: /^ledger/ })).toBeVisible();
});
