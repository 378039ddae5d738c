/** `120,000` */
export const formatCount = (count: number): string => count.toLocaleString('en');

/** `1 row`, `120,000 rows` */
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Ends a message that came from elsewhere with a full stop, unless it has one. */
export const asSentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);

let listFormat: Intl.ListFormat | undefined;

/** `a, b, c and 4 more` */
export function listOf(names: readonly string[], most = 4): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  listFormat ??= new Intl.ListFormat('en-GB');
  return listFormat.format(shown);
}
