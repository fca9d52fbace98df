import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import { test } from "./fixtures";

const TABLE = "/assets/shop.dwt_user_topic";

/** Each page, and something that is there once it has loaded. */
const PAGES = {
  "/": "section a",
  "/catalog?q=手机号": "mark",
  "/assets/shop.ods_user_info": "table",
  [`${TABLE}/lineage?open=shop.dwt_user_topic&overlay=tags&overlay=runs`]: "[data-column]",
  [`${TABLE}/lineage?column=order_amount_total`]: "[data-lit]",
  [`${TABLE}/lineage?table=true`]: "table",
  [`${TABLE}/jobs`]: "table",
  [`${TABLE}/history`]: "table",
  "/quality/incidents": "dl",
  "/quality/incidents/1": "ol",
  "/quality/rules": "table",
  "/quality/rules/order_amount_present": "figure",
  "/quality/runs": "table",
  "/quality/unchecked": "table",
  "/quality/rerun?table=shop.ods_order_info&from=2024-05-01&until=2024-05-03": "ol",
  "/quality/gate?job=dwt_to_ads_sale": "table",
  "/quality/alerts": "table",
  "/quality/connections": "table",
  "/assets/shop.ods_order_info/quality": "figure",
  "/tags": "table",
  "/tags/phone": "table",
  "/policies": "table",
  "/policies/new": "section",
  "/policies/check?user=support&asset=shop.ods_user_info.id_card": "[role=status] dl",
  "/policies/exposure": "section",
  "/policies/members": "table",
  [`${TABLE}/access`]: "table",
  "/glossary": "table",
  "/workbench#text=select id from shop.ods_user_info": "[data-column]",
  "/assets/shop.ods_order_info/joins": "[data-column]",
  "/jobs/worklist": "[aria-pressed]",
  "/jobs/unused": "table",
  "/audit/decisions": "table",
  "/tags?tab=suggestions": "table",
  "/tags?tab=rules": "table",
  "/jobs": "table",
  "/jobs/shop/jobs%2Fdws_to_dwt.sh": "[data-line]",
  "/audit?event=1": "[role=dialog] dl",
  "/jobs/runs": "table",
  [`${TABLE}/usage`]: "section",
  "/settings/sources": "table",
  "/settings/users": "table",
  "/settings/tokens": "h1 >> visible=true",
};

async function seriousFaults(axe: AxeBuilder): Promise<string[]> {
  const { violations } = await axe.setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
    );
}

/** The dark theme differs only in its colours. */
async function expectNoSeriousFault(page: Page): Promise<void> {
  expect
    .soft(await seriousFaults(new AxeBuilder({ page }).options({ resultTypes: ["violations"] })))
    .toEqual([]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
  const colours = new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .withRules(["color-contrast", "link-in-text-block"]);
  expect.soft(await seriousFaults(colours), "in the dark").toEqual([]);
}

test.use({ contextOptions: { reducedMotion: "reduce" } });

Object.entries(PAGES).forEach(([path, loaded], index) =>
  test.describe(() => {
    test.use({ locale: index % 2 ? "zh-CN" : "en-US" });
    test(`axe finds no serious fault on ${path}`, async ({ page }) => {
      await page.goto(path);
      await page.locator(loaded).first().waitFor();
      await expectNoSeriousFault(page);
    });
  }),
);

test("axe finds no serious fault in the rule editor", async ({ page }) => {
  await page.goto("/quality/rules/detail_has_its_order");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Reference table").first().waitFor();
  await expectNoSeriousFault(page);
});

test("axe finds no serious fault in the quick search", async ({ page }) => {
  await page.goto("/password");
  await page.getByRole("button", { name: /^Search/ }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("订单");
  await page.locator("mark").first().waitFor();
  await expectNoSeriousFault(page);
});

test.describe(() => {
  test.use({ signedIn: false });
  test("axe finds no serious fault in signing in", async ({ page }) => {
    await page.goto("/");
    await page.locator("[name=username]").waitFor();
    await expectNoSeriousFault(page);
  });
});
