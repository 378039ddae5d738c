/** `120,000` */
export const formatCount = (count: number): string => count.toLocaleString('en');

/** `1 row`, `120,000 rows` */
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** `40 ms`, `1.2 s`, `3 min 5 s` */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Ends a message that came from elsewhere with a full stop, unless it has one. */
export const asSentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);

let listFormat: Intl.ListFormat | undefined;

/** `a, b, c and 4 more` */
export function listOf(names: readonly string[], most = 4): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  listFormat ??= new Intl.ListFormat('en-GB');
  return listFormat.format(shown);
}
