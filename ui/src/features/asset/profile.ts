import { api, body, type Schemas } from "@/api/client";

type Profile = Schemas["Profile"];

const asText = (value: unknown): string => JSON.stringify(value || []);

/** Sends only the fields that differ, so that it can't undo another's edit of the rest. */
export function editProfile(name: string, revision: number, old: Profile, edited: Profile) {
  const changed = Object.entries(edited)
    .filter(([key, value]) => asText(value) !== asText(old[key as keyof Profile]))
    .map(([key, value]) => [key, value || null]);
  return body(
    api.PATCH("/api/v1/assets/{name}", {
      params: { path: { name } },
      body: { revision, ...Object.fromEntries(changed) },
    }),
  );
}
