import { familyOf } from '@millrace/shared/types';
import { instantTicks, momentInto } from '../conversions/moments.ts';
import { failureOf, outOfRange } from '../failures.ts';
import type { Term } from '../steps.ts';
import {
  dateOfTicks,
  localTicks,
  ticksAtMilliseconds,
  ticksOfDate,
  ticksPerDay,
  ticksPerHour,
  ticksPerMillisecond,
  ticksPerMinute,
  ticksPerSecond,
} from '../ticks.ts';
import type { Call, Implementations } from './call.ts';

/** The checker hands over a date part by its full name, in lower case. */
const monthsIn: Readonly<Record<string, number>> = { year: 12, quarter: 3, month: 1 };
const ticksIn: Readonly<Record<string, bigint>> = {
  week: 7n * ticksPerDay,
  hour: ticksPerHour,
  minute: ticksPerMinute,
  second: ticksPerSecond,
  millisecond: ticksPerMillisecond,
};

const unitOf = (part: string): bigint => ticksIn[part] ?? ticksPerDay;

const instantOf = ({ steps }: Call, moment: Term): string => steps.name(instantTicks(moment, steps.now));

const dateOf = (call: Call, moment: Term): string =>
  familyOf(moment.type) === 'date' ? moment.sql : dateOfTicks(instantOf(call, moment));

/** The number of the interval that holds the moment. The first day, 0001-01-01, is a Monday; weeks start on Sunday. */
function intervalOf(call: Call, part: string, moment: Term): string {
  const months = monthsIn[part];
  if (months) return `(year(${dateOf(call, moment)}) * 12 + month(${dateOf(call, moment)}) - 1) // ${months}`;
  return `(${instantOf(call, moment)} + ${part === 'week' ? ticksPerDay : 0}) // ${unitOf(part)}`;
}

/** SSIS does its millisecond sums on the 1/300 s beat of SQL Server's datetime. */
const beatsOf = (milliseconds: string): string => `round(${milliseconds} * 3 / 10)::BIGINT`;
const millisecondsOf = (beats: string): string => `round(${beats} * 10 / 3)::BIGINT`;

function datePart(call: Call, part: string, moment: Term): string {
  switch (part) {
    case 'weekday':
      return `dayofweek(${dateOf(call, moment)}) + 1`;
    case 'week': {
      const date = dateOf(call, moment);
      return `(dayofyear(${date}) + 12 - dayofweek(${date})) // 7`;
    }
    case 'hour':
      return `${intervalOf(call, part, moment)} % 24`;
    case 'minute':
    case 'second':
      return `${intervalOf(call, part, moment)} % 60`;
    case 'millisecond':
      return `${millisecondsOf(beatsOf(`(${intervalOf(call, part, moment)} % 1000)`))} % 1000`;
    default:
      return `${part}(${dateOf(call, moment)})`;
  }
}

function shifted(call: Call, part: string, count: string, moment: Term): string {
  const ticks = instantOf(call, moment);
  const months = monthsIn[part];
  if (months) {
    const date = `(${dateOf(call, moment)} + to_months((${count} * ${months})::INTEGER))::DATE`;
    return `${ticksOfDate(date)} + ${ticks} % ${ticksPerDay}`;
  }
  if (part !== 'millisecond') return `${ticks} + ${count} * ${unitOf(part)}`;
  const beats = `(${beatsOf(`(${ticks} % ${ticksPerSecond} // ${ticksPerMillisecond})`)} + ${beatsOf(count)})`;
  return `${ticks} - ${ticks} % ${ticksPerSecond} + ${millisecondsOf(beats)} * ${ticksPerMillisecond}`;
}

function dateAdd(call: Call, { constant }: Term, count: Term, moment: Term): string {
  const { steps, type } = call;
  const part = String(constant);
  const months = monthsIn[part];
  const inTenThousandYears = months ? BigInt(120_000 / months) : (3_660_000n * ticksPerDay) / unitOf(part);
  const isSane = `${count.sql} BETWEEN -${inTenThousandYears} AND ${inTenThousandYears}`;
  const sum = `CASE WHEN ${isSane} THEN ${shifted(call, part, `${count.sql}::BIGINT`, moment)} END`;
  const ticks = steps.attempt(sum, [count, moment], outOfRange(count, type));
  const whole = `${ticks} // ${ticksPerMillisecond} * ${ticksPerMillisecond}`;
  return momentInto({ ticks: whole, digits: 3, inRange: false, origin: moment }, { steps, to: type, style: 'cast' });
}

function dateDiff(call: Call, { constant }: Term, from: Term, to: Term): string {
  const part = String(constant);
  const difference = `TRY_CAST(${intervalOf(call, part, to)} - ${intervalOf(call, part, from)} AS INTEGER)`;
  const reason = 'The result of DATEDIFF is out of range for DT_I4. Count in a larger date part.';
  return call.steps.attempt(difference, [from, to], failureOf('overflow', reason, to));
}

export const dateFunctions: Implementations = {
  DATEADD: dateAdd,
  DATEDIFF: dateDiff,
  DATEPART: (call, { constant }, moment) => `(${datePart(call, String(constant), moment)})::INTEGER`,
  DAY: (call, moment) => `day(${dateOf(call, moment)})::INTEGER`,
  GETDATE: ({ steps }) => `${localTicks(steps.now)}::BIGINT`,
  GETUTCDATE: ({ steps }) => `${ticksAtMilliseconds(steps.now.getTime())}::BIGINT`,
  MONTH: (call, moment) => `month(${dateOf(call, moment)})::INTEGER`,
  YEAR: (call, moment) => `year(${dateOf(call, moment)})::INTEGER`,
};
