import { useSyncExternalStore } from "react";

const KEY = "catchment.token";

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}

export function setToken(token: string | null): void {
  if (token === null) {
    localStorage.removeItem(KEY);
    sessionStorage.clear();
  } else localStorage.setItem(KEY, token);
  // The browser tells other tabs, but not this one.
  dispatchEvent(new StorageEvent("storage", { key: KEY }));
}

export function onTokenChange(listener: () => void): () => void {
  const filtered = (event: StorageEvent): void => {
    if (event.key === KEY || event.key === null) listener();
  };
  addEventListener("storage", filtered);
  return () => removeEventListener("storage", filtered);
}

export function useToken(): string | null {
  return useSyncExternalStore(onTokenChange, currentToken);
}

const RETURN = "catchment.return";

/** Leaves for the identity provider, and remembers the page to come back to. */
export function beginSingleSignOn(): void {
  sessionStorage.setItem(RETURN, location.href);
  location.assign("/api/v1/login/oidc");
}

/** Takes the token that the server puts in the fragment, but only if this tab asked for one. */
export function finishSingleSignOn(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  const page = sessionStorage.getItem(RETURN);
  sessionStorage.removeItem(RETURN);
  history.replaceState(history.state, "", page ?? "/");
  if (page) setToken(token);
}
