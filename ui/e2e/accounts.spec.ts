import { expect } from "@playwright/test";

import { PASSWORD, test } from "./fixtures";

test("adds a user, who sees only what their role allows", async ({ page }) => {
  await page.goto("/settings/users");
  await page.getByRole("button", { name: "Add user" }).click();
  await page.getByLabel("Username").fill("reader");
  await page.locator("[name=password]").fill(PASSWORD);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: /^reader Viewer/ })).toBeVisible();

  await page.getByRole("button", { name: "admin", exact: true }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByLabel("Username").fill("reader");
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Your role does not allow this")).toBeVisible();
  await expect(page.getByRole("link", { name: "Catalog" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Settings" })).toBeHidden();
});

test("issues a token, revokes it and finds both in the audit log", async ({ page, request }) => {
  await page.goto("/settings/tokens");
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("nightly");
  await page.getByRole("button", { name: "Create" }).click();
  const headers = {
    Authorization: `Bearer ${await page.getByRole("dialog").locator("pre").innerText()}`,
  };
  expect((await request.get("/api/v1/me", { headers })).status()).toBe(200);
  await page.getByRole("button", { name: "Done" }).click();
  await page.getByRole("button", { name: "Revoke nightly" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("cell", { name: "nightly", exact: true })).toBeHidden();
  expect((await request.get("/api/v1/me", { headers })).status()).toBe(401);

  await page.getByRole("link", { name: "Audit" }).click();
  await expect(page.getByRole("row", { name: /nightly/ })).toHaveText([
    /Token revoked/,
    /Token created/,
  ]);
});

test("revokes the token that was chosen, though the list changes meanwhile", async ({
  page,
  server,
}) => {
  await server.send("POST", "tokens", { name: "zz-old", role: "hook" });
  await page.goto("/settings/tokens");
  await page.getByRole("button", { name: "Revoke zz-old" }).click();
  await server.send("POST", "tokens", { name: "zz-new", role: "hook" });
  // Coming back to the tab later reads the list again.
  await page.clock.setSystemTime(Date.now() + 60_000);
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  const names = page.locator("td:first-child", { hasText: "zz-" });
  await expect(names).toHaveText(["zz-new", "zz-old"]);
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(names).toHaveText(["zz-new"]);
});

test("takes no session from a link that this tab did not ask for", async ({ page }) => {
  await page.goto("/#token=somebody-else's");
  await expect(page.getByRole("button", { name: "admin", exact: true })).toBeVisible();
  expect(page.url()).not.toContain("token");
});

test("gives a source an alias, and is told why a URL with a password is refused", async ({
  page,
}) => {
  await page.goto("/settings");
  await page.getByRole("button", { name: "Edit kylin" }).click();
  await page.getByLabel("Aliases").fill("cubes");
  await page
    .getByRole("textbox", { name: "Connection" })
    .fill("mysql://reader:secret@db.invalid/shop");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toContainText("password");
  await page.getByRole("textbox", { name: "Connection" }).clear();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: /^kylin/ })).toContainText("cubes");
});
