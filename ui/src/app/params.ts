// A view's state lives in its URL's query, as plain `key=value` pairs that people can edit.

type Raw = Record<string, unknown>;
type Reader<Value> = (value: unknown) => Value | undefined;

export function parseQuery(query: string): Raw {
  const pairs = new URLSearchParams(query);
  return Object.fromEntries(
    [...pairs.keys()].map((key) => {
      const values = pairs.getAll(key);
      return [key, values.length === 1 ? values[0] : values];
    }),
  );
}

export function stringifyQuery(values: Raw): string {
  const pairs = Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : [value].flat().map((item) => [key, String(item)]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const text: Reader<string> = (value) =>
  typeof value === "string" && value !== "" ? value : undefined;

export const flag: Reader<boolean> = (value) => String(value) === "true" || undefined;

export const whole: Reader<number> = (value) =>
  /^\d{1,9}$/.test(String(value)) ? Number(value) : undefined;

export const day: Reader<string> = (value) =>
  /^\d{4}-\d\d-\d\d$/.test(String(value)) && !isNaN(Date.parse(String(value)))
    ? String(value)
    : undefined;

export const isRevision = (value: unknown): boolean => whole(value) !== undefined;

/** A day or a revision. */
export const moment: Reader<string> = (value) => (isRevision(value) ? String(value) : day(value));

export const list: Reader<string[]> = (value) => {
  const items = [value].flat().flatMap((item) => text(item) ?? []);
  return items.length ? items : undefined;
};

export function oneOf<const Choice extends string>(...choices: Choice[]): Reader<Choice> {
  return (value) => choices.find((choice) => choice === value);
}

/** A route's `validateSearch`. A value that its reader refuses counts as not given. */
export function params<Shape extends Record<string, Reader<unknown>>>(shape: Shape) {
  return (raw: Raw) =>
    Object.fromEntries(Object.entries(shape).map(([key, read]) => [key, read(raw[key])])) as {
      [Key in keyof Shape]?: ReturnType<Shape[Key]>;
    };
}

/** The first and last instants of a day in the reader's time zone. */
export const startOfDay = (date: string): string => new Date(`${date}T00:00`).toISOString();
export const endOfDay = (date: string): string => new Date(`${date}T23:59:59.999`).toISOString();

/** A moment as the API's `as_of` takes it. */
export const instant = (at?: string): string | undefined =>
  !at || isRevision(at) ? at : endOfDay(at);

export function daysAgo(days: number): string {
  const date = new Date();
  date.setDate(date.getDate() - days);
  // Swedish writes dates as ISO 8601 does.
  return date.toLocaleDateString("sv");
}
