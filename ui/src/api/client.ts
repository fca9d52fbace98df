import { MutationCache, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { Readable } from "openapi-typescript-helpers";

import type { components, paths } from "./schema";
import { currentToken, onTokenChange, setToken } from "./session";

/** The API's types, as the client returns them. */
export type Schemas = {
  [Name in keyof components["schemas"]]: Readable<components["schemas"][Name]>;
};

/** A refusal by the server, with its problem's detail as the message. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    const token = currentToken();
    if (token) request.headers.set("Authorization", `Bearer ${token}`);
  },
  onResponse({ request, response }) {
    const isCurrent = request.headers.get("Authorization") === `Bearer ${currentToken()}`;
    if (response.status === 401 && isCurrent) setToken(null);
  },
});

/** The options of a call whose path has only a `{name}`. */
export const named = (name: string) => ({ params: { path: { name } } });

/** The body of a reply, or else an ApiError. */
export async function body<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call;
  if (response.ok) return data as T;
  const problem = error as Partial<Schemas["Problem"]> | undefined;
  throw new ApiError(response.status, problem?.detail ?? response.statusText);
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 15_000,
      // The server is often on this machine, or on a network that the browser calls offline.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && !(error instanceof ApiError),
    },
    mutations: { networkMode: "always" },
  },
  // Every write is audited and may show anywhere, so each one refreshes what is on screen.
  mutationCache: new MutationCache({
    onSuccess: () => void queryClient.invalidateQueries(),
    // A conflict means that somebody else has written.
    onError: (error) => {
      if (error instanceof ApiError && error.status === 409) void queryClient.invalidateQueries();
    },
  }),
});

onTokenChange(() => queryClient.getQueryCache().clear());
