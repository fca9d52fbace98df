import Papa from "papaparse";

/** Excel needs the byte order mark to read Chinese, and must not take a name for a formula. */
export function toCsv(fields: string[], data: unknown[][]): Blob {
  const text = Papa.unparse({ fields, data }, { escapeFormulae: /^[=+\-@\t\r]/ });
  return new Blob(["\uFEFF", text], { type: "text/csv" });
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
