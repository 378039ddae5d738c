import { familyOf } from '@millrace/shared/types';
import { quoteText } from '../../sql.ts';
import { carrierOf, scaleOf } from '../carriers.ts';
import { outOfRange, unreadable } from '../failures.ts';
import { nullIfAny, type Term } from '../steps.ts';
import type { Conversion } from './conversion.ts';
import { plainNotation, plainToExact, tryExact } from './numbers.ts';

/** DuckDB's trim is slow enough to be worth asking first. */
export const trimmed = (text: string): string =>
  `CASE WHEN contains(${text}, ' ') OR contains(${text}, '\t') THEN trim(${text}, ' \t') ELSE ${text} END`;

const anyOf = (characters: string): string =>
  `[${[...characters].map((character) => `\\x{${character.codePointAt(0)?.toString(16)}}`).join('')}]`;

const exponentPattern = '(?:[eE][+-]?\\d{1,3})?';

/** The text with a point and no grouping, or NULL unless it is a number. Groups count only where they are well formed. */
function numberIn(text: string, { style, spelling = {}, to }: Conversion): string {
  const { decimalSeparator = '.' } = spelling;
  const { groupSeparator = style === 'cast' && decimalSeparator === '.' ? ',' : '' } = spelling;
  const point = anyOf(decimalSeparator);
  const group = anyOf(/\s/.test(groupSeparator) ? ' \u00A0\u202F' : groupSeparator);
  const whole = groupSeparator ? `(?:\\d+|[1-9]\\d{0,2}(?:${group}\\d{2,3})*${group}\\d{3})` : '\\d+';
  const exponent = familyOf(to) === 'integer' ? '' : exponentPattern;
  const pattern = `[ \\t]*[+-]?(?:${whole}(?:${point}\\d*)?|${point}\\d+)${exponent}[ \\t]*`;
  const ungrouped = groupSeparator ? `regexp_replace(${trimmed(text)}, '${group}', '', 'g')` : trimmed(text);
  const pointed = decimalSeparator === '.' ? ungrouped : `replace(${ungrouped}, ${quoteText(decimalSeparator)}, '.')`;
  return `CASE WHEN regexp_full_match(${text}, '${pattern}') THEN ${pointed} END`;
}

/** Swaps the point with the spelling's separator, so that text which has a point is no number to DuckDB. */
function respelled(text: string, { spelling: { decimalSeparator = '.' } = {} }: Conversion): string {
  if (decimalSeparator === '.') return text;
  return `CASE WHEN NOT contains(${text}, '.') THEN replace(${text}, ${quoteText(decimalSeparator)}, '.') END`;
}

function expectedNumber({ to, spelling: { decimalSeparator = '.' } = {} }: Conversion): string {
  return familyOf(to) === 'integer' ? 'a whole number' : `a number such as 1234${decimalSeparator}5`;
}

function readCarefully(number: string, origin: Term, conversion: Conversion): string {
  const { steps, to } = conversion;
  const plain =
    familyOf(to) === 'integer'
      ? steps.name(`regexp_replace(${number}, '^([+-]?)(\\d*)\\.?', '\\10\\2.')`)
      : plainNotation(steps, number);
  return plainToExact(plain, origin, conversion);
}

/**
 * DuckDB's own cast is fast but takes `1.5`, `0x10` and `1_000` for integers, so it is trusted only where its result
 * reads back as the same text, or where that text is only padded. The other rows go through the rules.
 */
export function textToExact(text: Term, conversion: Conversion): string {
  const { steps, to } = conversion;
  const usual = steps.name(respelled(text.sql, conversion));
  const quick = steps.name(tryExact(steps, usual, to));
  const decimals = familyOf(to) === 'decimal' ? `(?:\\.\\d{0,${scaleOf(to)}})?` : '';
  const shortcuts = [
    `${quick}::VARCHAR = ${usual}`,
    `${text.sql} IS NULL`,
    ...(familyOf(to) === 'decimal' ? [`starts_with(${quick}::VARCHAR, ${usual})`] : []),
    `${quick} IS NOT NULL AND regexp_full_match(${usual}, ' *[+-]?\\d+${decimals} *')`,
  ];
  return steps.hoping(shortcuts, quick, () => {
    // NULL where the cast stands, empty where the text is no number, and otherwise the number to read.
    const odd = steps.name(nullIfAny(shortcuts, `coalesce(${numberIn(text.sql, conversion)}, '')`));
    steps.check(`${odd} = ''`, unreadable(text, to, expectedNumber(conversion)));
    return steps.onlyWhere(`${odd} <> ''`, quick, () => readCarefully(odd, text, conversion));
  });
}

export function textToFloat(text: Term, conversion: Conversion): string {
  const { steps, to, style } = conversion;
  const number = steps.name(numberIn(text.sql, conversion));
  const word = `CASE WHEN ${trimmed(text.sql)} IN ('NaN', 'Infinity', '-Infinity') THEN ${text.sql} END`;
  const result = steps.name(
    `TRY_CAST(${style === 'exact' ? `coalesce(${number}, ${word})` : number} AS ${carrierOf(to)})`,
  );
  const vanished = `${result} = 0 AND regexp_matches(${number}, '^[^eE]*[1-9]')`;
  steps.checkCases([
    [`${result} IS NULL AND ${text.sql} IS NOT NULL`, unreadable(text, to, expectedNumber(conversion))],
    [`(isinf(${result}) AND ${number} IS NOT NULL) OR (${vanished})`, outOfRange(text, to)],
  ]);
  return result;
}

export function textToBoolean(text: Term, conversion: Conversion): string {
  const { steps, to, style } = conversion;
  const word = steps.name(`lower(${trimmed(text.sql)})`);
  const otherwise =
    style === 'cast'
      ? `regexp_matches(${numberIn(text.sql, conversion)}, '^[^eE]*[1-9]')`
      : `CASE WHEN ${word} IN ('1', 't') THEN true WHEN ${word} IN ('0', 'f') THEN false END`;
  const result = `CASE ${word} WHEN 'true' THEN true WHEN 'false' THEN false ELSE ${otherwise} END`;
  return steps.attempt(result, [text], unreadable(text, to, 'true, false, 1 or 0'));
}

const guid = '[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}';

export function textToGuid(text: Term, { steps, to, style }: Conversion): string {
  const pattern = style === 'cast' ? `\\{${guid}\\}` : `\\{${guid}\\}|${guid}`;
  const clean = steps.name(trimmed(text.sql));
  const result = `CASE WHEN regexp_full_match(${clean}, '${pattern}') THEN TRY_CAST(${clean} AS UUID) END`;
  return steps.attempt(result, [text], unreadable(text, to, '{00000000-0000-0000-0000-000000000000}'));
}
