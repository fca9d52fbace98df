// A draft may hold passwords, so it stays in this tab and out of the browser's history. A link that
// one asks for carries it in the fragment, which is never sent to a server.
const KEY = "catchment.draft";

export function loadDraft(): string {
  return (
    new URLSearchParams(location.hash.slice(1)).get("text") ?? sessionStorage.getItem(KEY) ?? ""
  );
}

export function keepDraft(text: string): void {
  try {
    sessionStorage.setItem(KEY, text);
  } catch {
    // It is too large to keep, and an older one must not come back in its place.
    sessionStorage.removeItem(KEY);
  }
}

export function linkTo(text: string): string {
  return Object.assign(new URL(location.href), { hash: String(new URLSearchParams({ text })) })
    .href;
}
