import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("shows a draft's lineage, findings and access as it is typed, and stores nothing", async ({
  page,
  server,
}) => {
  const state = () => Promise.all(["summary", "decisions"].map((path) => server.send("GET", path)));
  const before = await state();
  await page.goto("/workbench?schema=shop&user=nobody");
  const editor = page.getByRole("textbox", { name: /^Paste SQL/ });
  await editor.fill(
    `select upper(u.real_name) as who, u.id from ods_order_info o
 left join ods_user_info u on o.user_id = u.id where u.gender = 'F'`,
  );
  await expect(page.locator('[data-box="shop.ods_user_info"] [data-column]')).toHaveCount(2);
  await expect(page.getByText(/^Outer join/)).toBeVisible();

  await page.locator('[data-column="who"]').click();
  await expect(page.locator("[data-column]")).toHaveCount(2);
  await page.getByRole("link", { name: "Access Denied" }).click();
  await expect(page.getByRole("region", { name: "Access" })).toContainText("shop.ods_user_info");

  await page.getByRole("button", { name: "Get a link" }).click();
  const link = await page.getByRole("dialog").locator("pre").innerText();
  await page.evaluate(() => sessionStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await expect(editor).toContainText("upper(u.real_name)");
  await expect(page.locator("[data-column]")).toHaveCount(2);
  expect(await state()).toEqual(before);
});

test("draws the joins around a table", async ({ page }) => {
  await page.goto("/assets/shop.ods_order_info/joins");
  await expect(page.locator('[data-box="shop.ods_order_detail"] [data-column]')).toHaveText([
    "order_id",
  ]);
  await expect(page.getByRole("row", { name: /ods_order_detail\.order_id/ })).toContainText(
    "ods_to_dwd_fact.sh",
  );
});

test("leads from the worklist to the line of a mistake", async ({ page, server }) => {
  await server.submit(
    "swapped.sql",
    "create table lab.pair (a int, b int);\ninsert into lab.pair select b, a from lab.pair;",
  );
  await page.goto("/jobs/worklist");
  await page.getByRole("button", { name: /^Mistake/ }).click();
  await page.getByRole("link", { name: "swapped.sql:2" }).click();
  await expect(page.locator("[data-lit]")).toContainText("select b, a");
});
