import { expect } from "@playwright/test";

import { test } from "./fixtures";

test.use({ command: "serve" });

test("an empty server gives the command that loads a first folder, then shows what arrives", async ({
  page,
  server,
}) => {
  await page.goto("/");
  await expect(page.getByText("catchment ingest")).toContainText(`CATCHMENT_URL=${server.url}`);
  await server.submit("first.sql", "create table dw.ods_first (id int);");
  await expect(page.getByRole("link", { name: "ods_first", exact: true })).toBeVisible();
});
