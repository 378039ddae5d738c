/*
 * SSIS counts UTF-16 units, and DuckDB counts code points. They differ only for text with a character beyond
 * U+FFFF. Such text is spread, by putting a filler after each of those characters, then sliced, then gathered.
 */
const pair = '[\\x{10000}-\\x{10FFFF}]';
const filler = '\u{10FFFF}';

export const isAscii = (text: string): string => `strlen(${text}) = length(${text})`;

export const hasNoPairs = (text: string): string => `${isAscii(text)} OR NOT regexp_matches(${text}, '${pair}')`;

/** Doubles the length of each character in the class. */
export const spread = (text: string, characterClass = pair): string =>
  `regexp_replace(${text}, '(${characterClass})', '\\1${filler}', 'g')`;

/** Undoes `spread`. A character that was cut in two is left out. */
export function gather(text: string, characterClass = pair): string {
  const whole = `regexp_replace(${text}, '^${filler}', '')`;
  const mended = `CASE WHEN ends_with(${text}, '${filler}') THEN ${whole} ELSE regexp_replace(${whole}, '${characterClass}$', '') END`;
  return `regexp_replace(${mended}, '(.)${filler}', '\\1', 'g')`;
}

export const unitLength = (text: string): string =>
  `CASE WHEN ${hasNoPairs(text)} THEN length(${text}) ELSE length(${spread(text)}) END`;

/** Runs a slice that counts code points as if it counted units. Half a pair is not text, and is left out. */
export const sliceUnits = (text: string, slice: (text: string) => string): string =>
  `CASE WHEN ${hasNoPairs(text)} THEN ${slice(text)} ELSE ${gather(slice(spread(text)))} END`;
