import { type DataType, familyOf, fractionDigits, totalDigits } from '@millrace/shared/types';
import { scaleOf } from './carriers.ts';
import type { Term } from './steps.ts';
import { hasOffset, offsetMinutes, ticksPerSecond, tickUnit, timestampOfTicks, writtenTicks } from './ticks.ts';

/** The digits that follow a second's point, as many as the type keeps. */
export function fractionText(term: Term): string {
  const digits = fractionDigits(term.type);
  return `lpad((${writtenTicks(term)} % ${ticksPerSecond} // ${tickUnit(digits)})::VARCHAR, ${digits}, '0')`;
}

export const formatMoment = (term: Term, pattern: string): string =>
  `strftime(${timestampOfTicks(writtenTicks(term))}, ${pattern})`;

/** `+05:30` */
export function offsetText(sql: string): string {
  const minutes = offsetMinutes(sql);
  return `printf('%s%02d:%02d', if(${minutes} < 0, '-', '+'), abs(${minutes}) // 60, abs(${minutes}) % 60)`;
}

/** SQL for the point and digits of a second, unless they are all zero. */
export const unlessWholeSecond = (term: Term, fraction: string): string =>
  `if(${writtenTicks(term)} % ${ticksPerSecond} = 0, '', ${fraction})`;

/** A time or timestamp, given SQL for what follows its seconds. */
export function momentText(term: Term, fraction: string): string {
  const pieces = [formatMoment(term, familyOf(term.type) === 'time' ? "'%H:%M:%S'" : "'%Y-%m-%d %H:%M:%S'")];
  if (fractionDigits(term.type) > 0) pieces.push(fraction);
  if (hasOffset(term.type)) pieces.push("' '", offsetText(term.sql));
  return `(${pieces.join(' || ')})`;
}

const floatText = (sql: string): string =>
  `CASE WHEN isfinite(${sql}) THEN regexp_replace(${sql}::VARCHAR, '\\.0$', '') WHEN isnan(${sql}) THEN 'NaN' ` +
  `WHEN ${sql} > 0 THEN 'Infinity' WHEN ${sql} < 0 THEN '-Infinity' END`;

/** The canonical text of a value, as a VARCHAR. `sql` may be repeated. */
export function textOf(sql: string, type: DataType): string {
  const term = { sql: `(${sql})`, type };
  switch (familyOf(type)) {
    case 'text':
      return sql;
    case 'decimal':
      // DuckDB writes ".5" for a type that has no whole digits.
      if (totalDigits(type) === scaleOf(type)) return `replace(${term.sql}::VARCHAR, '.', '0.')`;
      return `${term.sql}::VARCHAR`;
    case 'float':
      return floatText(term.sql);
    case 'binary':
      return `hex(${sql})`;
    case 'guid':
      return `('{' || upper(${term.sql}::VARCHAR) || '}')`;
    case 'time':
    case 'timestamp':
      return momentText(term, unlessWholeSecond(term, `'.' || ${fractionText(term)}`));
    default:
      return `${term.sql}::VARCHAR`;
  }
}
