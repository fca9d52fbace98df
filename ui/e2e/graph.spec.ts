import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";

import { test } from "./fixtures";

const box = (page: Page, name: string) => page.locator(`[data-box="${name}"]`);
const link = (page: Page, from: string, to: string) =>
  page.locator(`[data-link="${from} > ${to}"]`);

function positions(page: Page): Promise<string[]> {
  return page
    .locator(".react-flow__node")
    .evaluateAll((nodes) => nodes.map((node) => `${node.dataset.id} ${node.style.transform}`));
}

async function exported(page: Page, item: string): Promise<Buffer> {
  await page.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: item }).click();
  return readFileSync(await (await download).path());
}

test("expands by keyboard, and what is on screen stays in place", async ({ page }) => {
  await page.goto("/assets/shop.ads_uv_count/lineage?direction=upstream");
  await expect(box(page, "shop.dws_uv_detail_daycount")).toBeVisible();
  await expect(link(page, "shop.dwt_uv_topic", "shop.dwt_uv_topic")).toBeAttached();
  const before = await positions(page);

  await page.getByRole("group", { name: /^Lineage graph/ }).focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "["]) await page.keyboard.press(key);
  await expect(box(page, "shop.dwd_start_log")).toBeInViewport();
  expect(await positions(page)).toEqual(expect.arrayContaining(before));

  await page.goBack();
  await expect(box(page, "shop.dwd_start_log")).toBeHidden();
});

test("opens a table's columns and traces one, with its row edges", async ({ page }) => {
  await page.goto("/assets/shop.ads_gmv_daycount/lineage");
  await page.getByRole("button", { name: "Columns of shop.dws_user_action_daycount" }).click();
  await page.getByRole("searchbox", { name: /Search \d+ columns/ }).fill("退款");
  await expect(page.locator("[data-column]")).toHaveCount(1);
  await page.locator("[data-column]").click();
  await expect(box(page, "shop.ods_order_refund_info")).toBeVisible();
  await expect(box(page, "shop.dwd_start_log")).toBeHidden();
  await page.getByLabel("Row edges").click();
  await expect(
    link(page, "shop.dwd_fact_order_refund.user_id", "shop.dws_user_action_daycount"),
  ).toHaveAttribute("data-style", "row");
});

test("folds a zipper's temporary table into a loop", async ({ page }) => {
  const zipper = "shop.dwd_dim_user_info_his";
  await page.goto(`/assets/${zipper}/lineage?direction=upstream`);
  await expect(box(page, `${zipper}_tmp`)).toBeVisible();
  await page.getByLabel("Fold _tmp").click();
  await expect(link(page, zipper, zipper)).toBeAttached();
  await expect(link(page, "shop.ods_user_info", zipper)).toBeAttached();
  await expect(box(page, `${zipper}_tmp`)).toBeHidden();
});

test("folds a wide fan-out into a group that can be searched", async ({ page, server }) => {
  const readers = Array.from(
    { length: 30 },
    (_, n) => `create table fan.reader_${n + 10} as select id from fan.hub;`,
  );
  await server.submit("fan.sql", `create table fan.hub (id int);\n${readers.join("\n")}`);
  await page.goto("/assets/fan.hub/lineage");
  await page.getByRole("button", { name: "24 more downstream" }).press("Enter");
  await page.getByRole("searchbox").fill("_37");
  await page.getByRole("button", { name: "Add to the graph fan.reader_37" }).click();
  await expect(box(page, "fan.reader_37")).toBeVisible();
  await expect(page.getByRole("button", { name: "23 more downstream" })).toBeVisible();
});

test("lists what breaks if a column goes, and exports it", async ({ page }) => {
  await page.goto("/assets/shop.ods_order_info/lineage?column=consignee_tel&direction=downstream");
  await expect(box(page, "shop.ads_recall_user_list")).toBeVisible();
  expect(String(await exported(page, "Drawing (SVG)"))).toContain(">contact_tel</text>");
  expect(String((await exported(page, "Picture (PNG)")).subarray(1, 4))).toBe("PNG");
  await page.getByText("Impact table", { exact: true }).click();
  await expect(page.getByRole("row", { name: /ads_recall_user_list\.contact_tel/ })).toContainText(
    "dwt_to_ads_user.sh",
  );
  expect(String(await exported(page, "Impact table (CSV)"))).toContain(
    "downstream,2,shop.ads_recall_user_list.contact_tel,column,ads,联系电话",
  );
});

test("says that a table did not exist on a past date, and marks what was added since", async ({
  page,
}) => {
  await page.goto("/assets/shop.ads_uv_count/lineage");
  await page.getByLabel("As of").fill("2001-02-03");
  await expect(page.getByText("It had not been recorded yet")).toBeVisible();
  await page.getByLabel("Compare with today").click();
  await expect(box(page, "shop.dwt_uv_topic")).toContainText("Added since");
});

test("draws what a policy hides as a nameless box", async ({ page, server }) => {
  await server.submit(
    "veil.sql",
    `create table veil.raw (id int); create table veil.secret as select id from veil.raw;
     create table veil.report as select id from veil.secret;`,
  );
  const { token } = (await server.send("POST", "tokens", { name: "outsider", role: "viewer" })) as {
    token: string;
  };
  await server.send("POST", "policies", {
    service: "metadata",
    name: "veil",
    resources: { dataset: { values: ["veil.secret"] } },
    denyPolicyItems: [{ users: ["token:outsider"], accesses: [{ type: "see" }] }],
  });
  await page.addInitScript(
    (token) => globalThis.localStorage?.setItem("catchment.token", token),
    token,
  );
  await page.goto("/assets/veil.report/lineage?jobs=true");
  await expect(page.locator("[data-box]")).toHaveCount(3);
  await expect(page.getByText("Hidden from you by a policy")).toBeVisible();
  await expect(page.locator("main")).not.toContainText("secret");
});

test("an exported drawing has the overlays that are on", async ({ page }) => {
  await page.goto("/assets/shop.ods_user_info/lineage?overlay=tags");
  await expect(box(page, "shop.dwd_dim_user_info_his_tmp")).toBeVisible();
  expect(String(await exported(page, "SVG"))).toContain("phone · masked");
});

test("draws an edge that no job shows", async ({ page }) => {
  await page.goto("/assets/shop.ads_user_funnel/lineage?direction=downstream");
  await page.getByRole("button", { name: "Draw an edge" }).click();
  await page.getByRole("dialog").getByRole("combobox").selectOption("feeds");
  await page.getByLabel("Full name of the other end").fill("shop.ads_recall_user_list");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(link(page, "shop.ads_user_funnel", "shop.ads_recall_user_list")).toBeAttached();
});
