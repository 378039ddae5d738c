import { type Comparison, type DataType, familyOf } from '@millrace/shared/types';
import { quoteText } from '../sql.ts';
import { hasOffset, ticksOf } from './ticks.ts';

const charactersFrom = (first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index));

function translate(sql: string, characters: readonly string[], map: (character: string) => string): string {
  const changed = characters.filter((character) => map(character).length === 1);
  return `translate(${sql}, ${quoteText(changed.join(''))}, ${quoteText(changed.map(map).join(''))})`;
}

const otherWidths = ['\u3000', ...charactersFrom(0xff01, 0xffee)];
const katakana = charactersFrom(0x30a1, 0x30f6);

const toUsualWidth = (character: string): string => character.normalize('NFKC');
const toHiragana = (character: string): string => String.fromCharCode(character.charCodeAt(0) - 0x60);

/** In order: a half-width kana must be widened before it can change its type, and a wide space before it is trimmed. */
const folds: readonly (readonly [keyof Comparison, (sql: string) => string])[] = [
  ['ignoreWidth', (sql) => `nfc_normalize(${translate(sql, otherWidths, toUsualWidth)})`],
  ['ignoreKanaType', (sql) => translate(sql, katakana, toHiragana)],
  ['ignoreAccents', (sql) => `strip_accents(${sql})`],
  ['ignoreCase', (sql) => `lower(upper(${sql}))`],
  ['ignoreSymbols', (sql) => `regexp_replace(${sql}, '[\\s\\pZ\\pP\\pS]+', '', 'g')`],
  ['ignoreTrailingSpaces', (sql) => `rtrim(${sql}, ' ')`],
];

/** Two values are the same, under the comparison, when these are equal. Timestamps with offsets are instants. */
export function equalityKey(sql: string, type: DataType, comparison: Comparison = {}): string {
  if (hasOffset(type)) return ticksOf({ sql: `(${sql})`, type });
  if (familyOf(type) !== 'text') return sql;
  return folds.reduce((key, [option, fold]) => (comparison[option] ? fold(key) : key), sql);
}

/** Text is in dictionary order (a, A, b, B). Two of these tie only when their equality keys do. */
export function orderingKey(sql: string, type: DataType, comparison?: Comparison): string {
  const key = equalityKey(sql, type, comparison);
  return familyOf(type) === 'text' ? `(icu_sort_key(${key}, 'en') || ' ' || ${key})` : key;
}
