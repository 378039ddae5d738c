import { type DataType, familyOf } from '@millrace/shared/types';
import type { Term } from './steps.ts';

/*
 * DuckDB has no type for seven digits of a second in the years 1 to 9999. So a timestamp is a count of 100 ns ticks
 * since 0001-01-01, and a time is the count since midnight. Neither is negative, so `//` and `%` round down.
 */
export const ticksPerMillisecond = 10_000n;
export const ticksPerSecond = 1000n * ticksPerMillisecond;
export const ticksPerMinute = 60n * ticksPerSecond;
export const ticksPerHour = 60n * ticksPerMinute;
export const ticksPerDay = 24n * ticksPerHour;

const unixEpoch = 719_162n * ticksPerDay;

export const ticksAtMilliseconds = (sinceUnixEpoch: number): bigint =>
  unixEpoch + BigInt(sinceUnixEpoch) * ticksPerMillisecond;

export const ticksAtYear = (year: number): bigint => ticksAtMilliseconds(new Date(0).setUTCFullYear(year));

/** The first tick that no type holds. */
export const endOfTime = ticksAtYear(10_000);

/** What the machine's clock shows at this moment. */
export const localTicks = (moment: Date): bigint =>
  ticksAtMilliseconds(moment.getTime() - moment.getTimezoneOffset() * 60_000);

/** The ticks in the last of so many digits of a second. */
export const tickUnit = (digits: number): bigint => 10n ** BigInt(7 - digits);

export const ticksOfDate = (date: string): string => `((${date} - DATE '0001-01-01') * ${ticksPerDay})`;

export const dateOfTicks = (ticks: string): string => `(DATE '0001-01-01' + (${ticks} // ${ticksPerDay})::INTEGER)`;

export const ticksOfTimestamp = (timestamp: string): string => `(epoch_us(${timestamp}) * 10 + ${unixEpoch})`;

/** Keeps six digits of a second. */
export const timestampOfTicks = (ticks: string): string => `make_timestamp(${ticks} // 10 - ${unixEpoch / 10n})`;

export const hasOffset = (type: DataType): boolean => type.kind === 'DT_DBTIMESTAMPOFFSET';

/** A timestamp with an offset is one number: its UTC ticks, then eleven bits for the offset's minutes. */
export const withOffset = (utcTicks: string, minutes: string): string =>
  `((${utcTicks})::HUGEINT * 2048 + (${minutes} + 1024))`;

export const offsetMinutes = (sql: string): string => `((${sql} & 2047)::INTEGER - 1024)`;

/** Of any date or time value; in UTC, if it has an offset. */
export function ticksOf({ sql, type }: Term): string {
  if (familyOf(type) === 'date') return ticksOfDate(sql);
  return hasOffset(type) ? `(${sql} >> 11)::BIGINT` : sql;
}

/** The date and time as they are written, which for a value with an offset is not UTC. */
export const writtenTicks = (term: Term): string =>
  hasOffset(term.type) ? `(${ticksOf(term)} + ${offsetMinutes(term.sql)}::BIGINT * ${ticksPerMinute})` : ticksOf(term);
