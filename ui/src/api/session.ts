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
