import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import { test } from "./fixtures";

const TABLE = "/assets/shop.dwt_user_topic";

/** Each page, and something that is there once it has loaded. */
const PAGES = {
  "/": "section a",
  "/catalog": "main a",
  "/catalog?q=手机号": "mark",
  [TABLE]: "table",
  [`${TABLE}/lineage?open=shop.dwt_user_topic`]: "[data-column]",
  [`${TABLE}/lineage?column=order_amount_total`]: "[data-lit]",
  [`${TABLE}/lineage?table=true`]: "table",
  [`${TABLE}/jobs`]: "table",
  [`${TABLE}/history`]: "table",
  "/jobs": "table",
  "/audit?event=1": "[role=dialog] dl",
  "/jobs/runs": "table",
  [`${TABLE}/usage`]: "section",
  "/settings/sources": "table",
  "/settings/users": "table",
  "/settings/tokens": "h1 >> visible=true",
  "/password": "form",
};

async function expectNoSeriousFault(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const faults = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
    );
  expect.soft(faults, page.url()).toEqual([]);
}

for (const [colorScheme, locale] of [
  ["light", "en-US"],
  ["dark", "zh-CN"],
] as const) {
  test.describe(`${colorScheme}, ${locale}`, () => {
    test.use({ colorScheme, locale, contextOptions: { reducedMotion: "reduce" } });

    test("axe finds no serious fault on any page", async ({ page }) => {
      test.slow();
      for (const [path, loaded] of Object.entries(PAGES)) {
        await page.goto(path);
        await page.locator(loaded).first().waitFor();
        await expectNoSeriousFault(page);
      }
      await page.goto(TABLE + "/jobs");
      await page.getByRole("link", { name: "dws_to_dwt.sh" }).first().click();
      await page.locator("[data-line]").first().waitFor();
      await expectNoSeriousFault(page);

      await page.keyboard.press("/");
      await page.getByRole("dialog").getByRole("textbox").fill("订单");
      await page.locator("mark").first().waitFor();
      await expectNoSeriousFault(page);

      await page.evaluate(() => localStorage.clear());
      await page.reload();
      await page.locator("[name=username]").waitFor();
      await expectNoSeriousFault(page);
    });
  });
}
