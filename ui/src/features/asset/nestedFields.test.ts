import { expect, test } from "vitest";

import { nestedFields, outline } from "./nestedFields";

test("fields are found through arrays, maps and structs", () => {
  const type = "array<struct<price:decimal(16,2),`a b` :map<string,struct<id:int>>>>";
  expect(nestedFields(type).map((field) => `${field.path} ${outline(field.type)}`)).toEqual([
    "[].price decimal(16,2)",
    "[].a b map<string,struct>",
    "[].a b[].id int",
  ]);
  expect(nestedFields("map<string,string>")).toEqual([]);
});
