import { expect } from "@playwright/test";

import { test } from "./fixtures";

test.use({ locale: "zh-CN" });

/** Pages with sentences of the server's, and one of those in Chinese. */
const PAGES = {
  "/": "213 行中有 12 行不合格",
  "/quality/incidents/1": "高于上限 0.01",
  "/quality/rules": "已测量，未设阈值",
  "/quality/gate?job=dwt_to_ads_sale": "受 shop.ods_order_info 影响",
  "/quality/alerts": "未通过：shop.ods_order_info",
  "/jobs/worklist": "没有负责人",
  "/jobs/unused": "从不上报运行记录的作业",
  "/tags?tab=suggestions": "电话号码，依据字段名",
  "/audit/decisions": "没有策略允许",
  "/workbench#text=select nope from shop.ods_user_info": "这里没有哪张表含有字段",
  "/assets/no.such": "不存在资产 no.such",
};

for (const [path, sentence] of Object.entries(PAGES)) {
  test(`the server's sentences are in Chinese on ${path}`, async ({ page }) => {
    await page.goto(path);
    await expect(page.getByRole("main")).toContainText(sentence);
    const english = (await page.getByRole("main").innerText()).match(
      /\b(is|are|has|was|the|of|for|it)( [a-z]+)+/g,
    );
    expect(english).toBeNull();
  });
}
