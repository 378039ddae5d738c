import { type DataType, familyOf, firstYear, fractionDigits } from '@millrace/shared/types';
import { quoteText } from '../../sql.ts';
import { unreadable } from '../failures.ts';
import type { Steps, Term } from '../steps.ts';
import {
  endOfTime,
  hasOffset,
  ticksOfDate,
  ticksOfTimestamp,
  ticksPerHour,
  ticksPerMinute,
  ticksPerSecond,
  withOffset,
} from '../ticks.ts';
import type { Conversion } from './conversion.ts';
import { splitDateFormat } from './date-format.ts';
import { trimmed } from './from-text.ts';
import { lostFraction, momentInto, today } from './moments.ts';

const zonePattern = '(?:Z|[+-] ?\\d{1,2}(?::?[0-5]\\d)?)';
const partNames = "['date', 'hour', 'minute', 'second', 'fraction', 'half', 'zone']";
const momentPattern =
  '(?i)^(?:(\\d{4}-\\d{1,2}-\\d{1,2})(?:T| +|$))?' +
  `(?:([01]?\\d|2[0-3]):([0-5]?\\d)(?::([0-5]?\\d)(?:[.,:](\\d+))?)? *([AP]M)? *(${zonePattern})?)?$`;

const usualTime = (to: DataType): string => `(?:[01]\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{0,${fractionDigits(to)}}0*)?`;

/** DuckDB's casts drop the seventh digit of a second, but in the usual form it has a fixed place. */
function usualTicks(text: string, to: DataType): string {
  const isTime = familyOf(to) === 'time';
  const ticks = isTime
    ? `epoch_us(TRY_CAST(${text} AS TIME)) * 10`
    : ticksOfTimestamp(`TRY_CAST(${text} AS TIMESTAMP)`);
  const seventh = `ascii(substring(${text}, ${isTime ? 16 : 27}, 1)) - 48`;
  return fractionDigits(to) === 7 ? `${ticks} + if(${seventh} BETWEEN 1 AND 9, ${seventh}, 0)` : ticks;
}

function readUsualWithOffset(steps: Steps, given: string, to: DataType): string {
  const text = steps.name(
    `CASE WHEN ends_with(${given}, 'Z') THEN left(${given}, -1) || '+00:00' ` +
      `WHEN substring(${given}, -3, 1) IN ('+', '-') THEN ${given} || ':00' ELSE ${given} END`,
  );
  const pattern = `[1-8]\\d{3}-\\d\\d-\\d\\d[ T]${usualTime(to)} ?[+-](?:0\\d|1[0-3]):[0-5]\\d`;
  const minutes = `substring(${text}, -5, 2)::BIGINT * 60 + right(${text}, 2)::BIGINT`;
  const offset = steps.name(
    `CASE WHEN regexp_full_match(${text}, '${pattern}') THEN (${minutes}) * if(substring(${text}, -6, 1) = '-', -1, 1) END`,
  );
  const written = steps.name(
    `CASE WHEN ${offset} IS NOT NULL THEN left(${text}, if(substring(${text}, -7, 1) = ' ', -7, -6)) END`,
  );
  return withOffset(`${usualTicks(written, to)} - ${offset} * ${ticksPerMinute}`, offset);
}

/** Reads the text that surely fits the type as it is, and gives NULL for the rest. */
function readUsual(steps: Steps, text: string, to: DataType): string {
  if (hasOffset(to)) return readUsualWithOffset(steps, text, to);
  if (familyOf(to) === 'date') {
    const date = steps.name(`TRY_CAST(${text} AS DATE)`);
    return `CASE WHEN strlen(${text}) = 10 AND ${date}::VARCHAR = ${text} THEN ${date} END`;
  }
  const year = firstYear(to) > 1000 ? '(?:1[89]|[2-9]\\d)\\d\\d' : '[1-9]\\d{3}';
  const pattern = familyOf(to) === 'time' ? usualTime(to) : `${year}-\\d\\d-\\d\\d(?:[ T]${usualTime(to)}Z?)?`;
  return `CASE WHEN regexp_full_match(${text}, '${pattern}') THEN ${usualTicks(text, to)} END`;
}

/** Rewrites text in the user's format as ISO text. What is not in that format passes, if it cannot be misread. */
function fromFormat(steps: Steps, text: string, format: string): string {
  const { pattern, hasDate, hasTime, hasZone } = splitDateFormat(format);
  const zoneAtEnd = `' *${zonePattern}$'`;
  const body = steps.name(hasZone ? `regexp_replace(${trimmed(text)}, ${zoneAtEnd}, '')` : trimmed(text));
  const parsed = steps.name(`try_strptime(${body}, ${quoteText(pattern.trim() || '%Y-%m-%d')})`);
  // DuckDB also reads "epoch" and "infinity", and takes 24 for the year 0024.
  const genuine = pattern.includes('%Y')
    ? `contains(${body}, strftime(${parsed}, '%Y'))`
    : `regexp_matches(${body}, '\\d')`;
  const written = `${parsed}${hasDate ? '' : '::TIME'}${hasDate && !hasTime && !hasZone ? '::DATE' : ''}::VARCHAR`;
  const zone = hasZone ? ` || regexp_extract(${trimmed(text)}, ${zoneAtEnd})` : '';
  const fallback = /^%Y.%-?d/.test(pattern) ? "''" : text;
  return `CASE WHEN ${parsed} IS NOT NULL AND ${genuine} THEN ${written}${zone} WHEN ${text} IS NOT NULL THEN ${fallback} END`;
}

/** A cast also reads 8/6/2003, month first unless its spelling says otherwise, and 2003/8/6. */
function withIsoDate(text: string, dayFirst = false): string {
  const [mark, iso] = dayFirst ? ['[/.-] ?', '\\3-\\2-\\1'] : ['[/-]', '\\3-\\1-\\2'];
  const yearLast = `regexp_replace(${text}, '^(\\d{1,2})${mark}(\\d{1,2})${mark}(\\d{4})', '${iso}')`;
  return `regexp_replace(${yearLast}, '^(\\d{4})[/.](\\d{1,2})[/.]', '\\1-\\2-')`;
}

function timeTicks(parts: string): string {
  const number = (name: string): string => `('0' || ${parts}.${name})::BIGINT`;
  const hour =
    `CASE WHEN ${parts}.half = '' THEN ${number('hour')} WHEN ${number('hour')} <= 12 ` +
    `THEN ${number('hour')} % 12 + if(upper(${parts}.half) = 'PM', 12, 0) END`;
  const fraction = `rpad(${parts}.fraction, 7, '0')::BIGINT`;
  return `${hour} * ${ticksPerHour} + ${number('minute')} * ${ticksPerMinute} + ${number('second')} * ${ticksPerSecond} + ${fraction}`;
}

function zoneMinutes(zone: string): string {
  const number = (group: number): string =>
    `('0' || regexp_extract(${zone}, '(\\d{1,2}?):?(\\d\\d)?$', ${group}))::INTEGER`;
  const hoursOnly = `('0' || regexp_extract(${zone}, '\\d+'))::INTEGER * 60`;
  const minutes = `if(regexp_matches(${zone}, ':|\\d{3}'), ${number(1)} * 60 + ${number(2)}, ${hoursOnly})`;
  return `if(starts_with(${zone}, '-'), -1, 1) * ${minutes}`;
}

function expectedForm({ to, spelling }: Conversion): string {
  if (spelling?.dateFormat) return `the format ${spelling.dateFormat}`;
  if (familyOf(to) === 'date') return 'a date such as 2024-03-31';
  if (familyOf(to) === 'time') return 'a time such as 13:45:00';
  return `a date and time such as 2024-03-31 13:45:00${hasOffset(to) ? ' +01:00' : ''}`;
}

function readCarefully(odd: string, origin: Term, conversion: Conversion): string {
  const { steps, to, style, spelling } = conversion;
  const iso = style === 'cast' ? withIsoDate(trimmed(odd), spelling?.dayFirst) : trimmed(odd);
  const parts = steps.name(`regexp_extract(${iso}, '${momentPattern}', ${partNames})`);
  const offset = steps.name(zoneMinutes(`${parts}.zone`));
  const dayOfDate = `WHEN ${parts}.date <> '' THEN ${ticksOfDate(`TRY_CAST(${parts}.date AS DATE)`)}`;
  const dayOfTime = `WHEN ${parts}.date = '' AND ${parts}.hour <> '' THEN ${today(steps.now)}`;
  const days = style === 'cast' ? [dayOfDate, dayOfTime] : [familyOf(to) === 'time' ? dayOfTime : dayOfDate];
  const written = steps.name(`CASE ${days.join(' ')} END + ${timeTicks(parts)}`);
  const valid = `${written} BETWEEN 0 AND ${endOfTime} AND abs(${offset}) <= 14 * 60`;
  const ticks = steps.attempt(
    `CASE WHEN ${valid} THEN ${written} - ${offset}::BIGINT * ${ticksPerMinute} END`,
    [{ ...origin, sql: odd }],
    unreadable(origin, to, expectedForm(conversion)),
  );
  if (style === 'exact' || familyOf(to) !== 'date') {
    steps.check(`regexp_matches(${parts}.fraction, '\\d{7}[1-9]')`, lostFraction(origin, to));
  }
  return momentInto({ ticks, offset, digits: 7, inRange: false, origin }, conversion);
}

/** As with numbers, the usual form takes DuckDB's cast, and only the other rows are taken apart. */
export function textToTemporal(text: Term, conversion: Conversion): string {
  const { steps, to, spelling } = conversion;
  const iso = spelling?.dateFormat ? steps.name(fromFormat(steps, text.sql, spelling.dateFormat)) : text.sql;
  const usual = steps.name(readUsual(steps, iso, to));
  return steps.hoping([`${usual} IS NOT NULL`, `${iso} IS NULL`], usual, () =>
    steps.onlyWhere(`${usual} IS NULL AND ${iso} IS NOT NULL`, usual, () => readCarefully(iso, text, conversion)),
  );
}
