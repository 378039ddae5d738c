const escapes: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' };
const characters = Object.fromEntries(Object.entries(escapes).map(([character, escaped]) => [escaped, character]));

/** Spells out what a text box cannot hold. */
export const escapeCharacters = (text: string): string =>
  text.replace(/[\t\n\r\\]/g, (found) => escapes[found] ?? found);

/** A backslash that starts no escape is itself. */
export const unescapeCharacters = (text: string): string =>
  text.replace(/\\[tnr\\]/g, (found) => characters[found] ?? found);
