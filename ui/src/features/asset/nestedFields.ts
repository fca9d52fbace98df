export interface NestedField {
  /** From the column: `.common.mid`, `[].sku_id`. */
  path: string;
  type: string;
}

/** The fields of the structs inside a type such as `array<struct<id:string>>`, in order. */
export function nestedFields(type: string, path = ""): NestedField[] {
  const [, container, inside = ""] = /^\s*(struct|array|map)\s*<(.*)>\s*$/s.exec(type) ?? [];
  if (!container) return [];
  const parts = splitAtTopLevel(inside);
  if (container !== "struct") return nestedFields(parts.at(-1) ?? "", `${path}[]`);
  return parts.flatMap((part) => {
    const [, quoted, bare, fieldType = ""] =
      /^\s*(?:`([^`]*)`|([^\s:]+))[\s:]*(.*)$/s.exec(part) ?? [];
    const field = { path: `${path}.${quoted ?? bare ?? ""}`, type: fieldType.trim() };
    return [field, ...nestedFields(field.type, field.path)];
  });
}

function splitAtTopLevel(list: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of list) {
    depth += Number("<(".includes(character)) - Number(">)".includes(character));
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

/** A type without what is inside its structs: `array<struct>`. */
export function outline(type: string): string {
  const at = type.indexOf("struct<");
  if (at < 0) return type;
  const before = type.slice(0, at);
  return `${before}struct${">".repeat(before.split("<").length - before.split(">").length)}`;
}
