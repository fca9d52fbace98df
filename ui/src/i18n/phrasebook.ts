// The server writes its sentences in English, and stores many of them. They are put into Chinese
// by their form: `{}` in a phrase takes any text, and its translation has that text as `{1}`, `{2}`
// and so on, or as `{+1}` where it is a phrase in turn.

const books = import.meta.glob<Record<string, string>>("./phrases/*.json", {
  eager: true,
  import: "default",
});

export const PHRASES = Object.values(books)
  .flatMap((book) => Object.entries(book))
  .map(([english, chinese]) => ({ words: english.split("{}"), chinese }));

/** No sentence of the server's nests deeper. */
const MAX_DEPTH = 6;
/** A phrase with fewer characters, such as "{} is {}", would fit any prose. It takes only names. */
const TELLING = 12;

interface Reading {
  text: string;
  /** How many of the English characters are translated. */
  known: number;
}

/** What stands between the words, if the text has them all in order. */
function gaps(text: string, [first = "", ...rest]: string[]): string[] | undefined {
  const last = rest.pop();
  if (last === undefined) return text === first ? [] : undefined;
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const found = [];
  let at = first.length;
  for (const word of rest) {
    const end = text.indexOf(word, at + 1);
    if (end < 0) return undefined;
    found.push(text.slice(at, end));
    at = end + word.length;
  }
  const end = text.length - last.length;
  return at < end ? [...found, text.slice(at, end)] : undefined;
}

/** Of the phrases that fit, the one that leaves the least in English. */
function read(english: string, depth: number): Reading {
  let best = { text: english, known: 0 };
  for (const { words, chinese } of depth < MAX_DEPTH ? PHRASES : []) {
    const values = gaps(english, words);
    if (!values) continue;
    let known = words.join("").length;
    const isProse = (value: string, at: number) =>
      value.includes(" ") && chinese.includes(`{${at + 1}}`);
    if (known < TELLING && values.some(isProse)) continue;
    const text = chinese.replace(/\{(\+?)(\d)\}/g, (_, isPhrase: string, number: string) => {
      const value = values[Number(number) - 1] ?? "";
      const inner = isPhrase ? read(value, depth + 1) : { text: value, known: 0 };
      known += inner.known;
      return inner.text;
    });
    if (known > best.known) best = { text, known };
  }
  return best;
}

/** A line that is no known phrase, such as an engine's own error, stays as it is. */
export const inChinese = (english: string): string =>
  english
    .split("\n")
    .map((line) => read(line, 0).text)
    .join("\n");
