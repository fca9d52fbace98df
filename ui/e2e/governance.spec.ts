import { expect } from "@playwright/test";

import { test } from "./fixtures";

test("defines a tag, sets it on a column, and stops it on an edge", async ({ page, server }) => {
  await server.submit(
    "pay.sql",
    `create table hr.pay (salary int);
     create table hr.copy as select salary, md5(salary) as digest from hr.pay;`,
  );
  await page.goto("/tags");
  await page.getByRole("button", { name: "New tag" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("薪资");
  await page.getByRole("checkbox", { name: "Sensitive" }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: /^薪资 Sensitive/ })).toBeVisible();

  await page.goto("/assets/hr.pay");
  await page.getByRole("button", { name: "Add a tag to hr.pay.salary" }).click();
  await page.getByRole("combobox", { name: "Tag" }).click();
  await page.getByRole("option", { name: "薪资" }).click();
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByRole("button", { name: "薪资" })).toBeVisible();

  await page.goto("/assets/hr.copy");
  await expect(page.getByRole("row", { name: /^digest/ })).toContainText("薪资 · hashed");
  await page.getByRole("button", { name: "薪资", exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    "hr.pay.salary",
    "hr.copy.salary",
  ]);
  await page.getByRole("button", { name: "Overrule" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: /薪资/ })).toHaveText(["薪资 · hashed"]);
});

test("edits a table in place, and never overwrites another's edit unnoticed", async ({
  page,
  server,
}) => {
  await server.submit("stock.sql", "create table hr.stock (units int);");
  await page.goto("/assets/hr.stock");
  await page.getByRole("button", { name: "Edit hr.stock" }).click();
  await page.getByLabel("Owners").fill("analyst，group:supply");
  await page.getByLabel("Properties").fill("retention = 90 days");
  await page.getByLabel("Certified").check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("definition").filter({ hasText: "supply" })).toContainText("analyst");
  await expect(page.getByRole("definition").filter({ hasText: "90 days" })).toBeVisible();

  await page.getByRole("button", { name: "Edit units" }).click();
  await page.getByRole("textbox", { name: "Description" }).fill("mine");
  await server.send("PATCH", "assets/hr.stock.units", { description: "theirs" });
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Description" })).toHaveValue("mine");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("row", { name: /^units/ })).toContainText("theirs");
});

test("an edit stays with its column while the list is filtered", async ({ page, server }) => {
  await server.submit("shift.sql", "create table hr.shift (starts int, ends int);");
  await page.goto("/assets/hr.shift");
  await page.getByRole("button", { name: "Edit ends" }).click();
  const description = page.getByRole("textbox", { name: "Description" });
  await description.fill("the last hour");
  await page.getByRole("searchbox", { name: "Filter columns" }).fill("ends");
  await expect(page.getByRole("row", { name: /^starts/ })).toBeHidden();
  await expect(description).toHaveValue("the last hour");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(description).toBeHidden();
  await expect(page.getByRole("row", { name: /^ends/ })).toContainText("the last hour");
});

test("an edit leaves alone the items that hold commas", async ({ page, server }) => {
  const lists = { owners: ["Doe, Jane"], labels: ["人事、薪酬"] };
  await server.submit("grade.sql", "create table hr.grade (id int);");
  await server.send("PATCH", "assets/hr.grade", lists);
  await page.goto("/assets/hr.grade");
  await page.getByRole("button", { name: "Edit hr.grade" }).click();
  await page.getByLabel("Domain").fill("people");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Save" })).toBeHidden();
  expect(await server.send("GET", "assets/hr.grade")).toMatchObject({
    profile: { ...lists, domain: "people" },
  });
});

test("adds a term to the glossary and binds a column to it", async ({ page, server }) => {
  await server.submit("staff.sql", "create table hr.staff (fte int);");
  await page.goto("/glossary");
  await page.getByRole("button", { name: "New term" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("全职人数");
  await page.getByLabel("Definition").fill("Staff, counted by hours.");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("link", { name: "全职人数" })).toBeVisible();

  await page.goto("/assets/hr.staff");
  await page.getByRole("button", { name: "Edit fte" }).click();
  await page.getByRole("combobox", { name: "Terms" }).fill("全职");
  await page.getByRole("option", { name: "全职人数" }).click();
  await page.getByRole("textbox", { name: "Description" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("link", { name: "全职人数" }).click();
  await expect(page.getByRole("dialog")).toContainText("hr.staff.fte");
});

test("edits the catalog in a spreadsheet, and shows a schema's history", async ({
  page,
  server,
}) => {
  await server.submit("leave.sql", "create table hr.leave (days int);");
  await server.submit("leave.sql", "create table hr.leave (days bigint, reason string);");
  await page.goto("/catalog");
  await page.getByRole("button", { name: "Import CSV" }).click();
  const buffer = Buffer.from("asset,description\r\nhr.leave,请假记录\r\n");
  await page.getByLabel("File").setInputFiles({ name: "edits.csv", mimeType: "text/csv", buffer });
  await page.getByRole("dialog").getByRole("button", { name: "Import CSV" }).click();
  await expect(page.getByText("1 row was imported.")).toBeVisible();

  await page.goto("/assets/hr.leave/history");
  await expect(page.getByText("请假记录")).toBeVisible();
  await expect(page.getByText("int → bigint")).toBeVisible();
});

test("keeps a form through an outage, and a property whose key has an =", async ({
  page,
  server,
}) => {
  await server.submit("desks.sql", "create table hr.desks (floor int);");
  await server.send("PATCH", "assets/hr.desks", { properties: { "dt=1": "first" } });
  await page.clock.install();
  await page.goto("/assets/hr.desks");
  await page.getByRole("button", { name: "Edit hr.desks" }).click();
  await page.getByRole("textbox", { name: "Description" }).fill("工位");

  await page.route("**/api/v1/assets/hr.desks*", (route) => route.abort());
  await page.clock.fastForward(60_000);
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await expect(page.getByRole("alert").first()).toBeVisible({ timeout: 20_000 });
  await page.unrouteAll();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Save" })).toBeHidden();
  expect(await server.send("GET", "assets/hr.desks")).toMatchObject({
    profile: { description: "工位", properties: { "dt=1": "first" } },
  });
});
