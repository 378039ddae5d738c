import { type DataType, dt, familyOf, firstYear, formatType, fractionDigits } from '@millrace/shared/types';
import { failureOf, invalid, outOfRange } from '../failures.ts';
import type { Failure, Term } from '../steps.ts';
import {
  dateOfTicks,
  endOfTime,
  hasOffset,
  localTicks,
  offsetMinutes,
  ticksAtMilliseconds,
  ticksAtYear,
  ticksOf,
  ticksPerDay,
  ticksPerMillisecond,
  tickUnit,
  withOffset,
} from '../ticks.ts';
import type { Conversion } from './conversion.ts';

/** A date and time on its way to another type. */
export interface Moment {
  /** UTC, if there is an offset. */
  readonly ticks: string;
  readonly offset?: string;
  /** The most digits of a second that it can have. */
  readonly digits: number;
  /** True if it is known to lie within the years of the target. */
  readonly inRange: boolean;
  /** What the user would recognise it by. */
  readonly origin: Term;
}

export const lostFraction = (value: Term, to: DataType): Failure =>
  failureOf('truncation', `The value has more digits of a second than ${formatType(to)} can hold.`, value);

export const today = (now: Date): bigint => (localTicks(now) / ticksPerDay) * ticksPerDay;

/** A time of day counts as today's. */
export const instantTicks = (value: Term, now: Date): string =>
  familyOf(value.type) === 'time' ? `${value.sql} + ${today(now)}` : ticksOf(value);

export function momentInto(moment: Moment, { steps, to, style }: Conversion): string {
  const { origin, offset } = moment;
  const family = familyOf(to);
  let ticks = steps.name(moment.ticks);
  if (!moment.inRange) {
    const bounded = `CASE WHEN ${ticks} BETWEEN ${ticksAtYear(firstYear(to))} AND ${endOfTime - 1n} THEN ${ticks} END`;
    ticks = steps.attempt(bounded, [{ ...origin, sql: ticks }], outOfRange(origin, to));
  }
  if (style === 'exact' && offset && !hasOffset(to)) {
    steps.check(`${offset} <> 0`, invalid(`The value has an offset, which ${formatType(to)} cannot hold.`, origin));
  }
  if (family === 'date') {
    const lostTime = failureOf('truncation', `The value has a time of day, which ${to.kind} cannot hold.`, origin);
    if (style === 'exact') steps.check(`${ticks} % ${ticksPerDay} <> 0`, lostTime);
    return dateOfTicks(ticks);
  }
  if (moment.digits > fractionDigits(to)) {
    const excess = `${ticks} % ${tickUnit(fractionDigits(to))}`;
    steps.check(`${excess} <> 0`, lostFraction(origin, to));
    ticks = `(${ticks} - ${excess})`;
  }
  if (family === 'time') return `${ticks} % ${ticksPerDay}`;
  return hasOffset(to) ? withOffset(ticks, offset ?? '0') : ticks;
}

export function temporalToTemporal(value: Term, conversion: Conversion): string {
  const { steps, to, style } = conversion;
  const { type } = value;
  const isTime = familyOf(type) === 'time';
  if (style === 'exact' && isTime !== (familyOf(to) === 'time')) {
    const reason = isTime
      ? `The value has no date, which ${to.kind} needs.`
      : `${to.kind} cannot hold the value's date.`;
    steps.check(`${value.sql} IS NOT NULL`, invalid(reason, value));
  }
  const moment = {
    ticks: instantTicks(value, steps.now),
    offset: hasOffset(type) ? offsetMinutes(value.sql) : undefined,
    digits: fractionDigits(type),
    inRange: isTime || firstYear(type) >= firstYear(to),
    origin: value,
  };
  return momentInto(moment, conversion);
}

const dayZero = ticksAtMilliseconds(Date.UTC(1899, 11, 30));
const fileTimeZero = ticksAtYear(1601);

/** A DT_FILETIME counts ticks from 1601. The other types count days from 1899-12-30, with a fraction that has no sign. */
export function numberToTemporal(value: Term, conversion: Conversion): string {
  const { steps, to } = conversion;
  const days = `${value.sql}::DOUBLE`;
  const digits = to.kind === 'DT_DBTIME' ? 0 : 3;
  const time = `round(abs(${days} - trunc(${days})) * ${ticksPerDay / tickUnit(digits)})::BIGINT * ${tickUnit(digits)}`;
  const ticks =
    to.kind === 'DT_FILETIME'
      ? `TRY_CAST(${value.sql}::HUGEINT + ${fileTimeZero} AS BIGINT)`
      : `CASE WHEN abs(${days}) < 4e6 THEN ${dayZero} + trunc(${days})::BIGINT * ${ticksPerDay} + ${time} END`;
  const moment = {
    ticks: steps.attempt(ticks, [value], outOfRange(value, to)),
    digits: to.kind === 'DT_FILETIME' ? 7 : digits,
    inRange: false,
    origin: value,
  };
  return momentInto(moment, conversion);
}

export function temporalAsNumber({ sql, type }: Term): Term {
  if (type.kind === 'DT_FILETIME') return { sql: `${sql} - ${fileTimeZero}`, type: dt('DT_I8') };
  const days = `(${sql} // ${ticksPerDay} - ${dayZero / ticksPerDay})`;
  const fraction = `(${sql} % ${ticksPerDay} // ${ticksPerMillisecond}) / 86400000`;
  return { sql: `${days} + if(${days} < 0, -1, 1) * ${fraction}`, type: dt('DT_R8') };
}
