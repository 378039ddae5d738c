import { dt, familyOf } from '@millrace/shared/types';
import { carrierOf, scaleOf } from '../carriers.ts';
import { convert } from '../conversions/convert.ts';
import { tryExact } from '../conversions/numbers.ts';
import { failureOf, invalid, outOfRange } from '../failures.ts';
import { changeSign } from '../operators/arithmetic.ts';
import type { Term } from '../steps.ts';
import { type Call, countOf, type Implementations } from './call.ts';

const asDouble = ({ steps }: Call, value: Term): string => convert(steps, value, dt('DT_R8')).sql;

function finite({ steps, name }: Call, sql: string, value: Term): string {
  const result = steps.name(sql);
  const overflow = failureOf('overflow', `The result of ${name} is out of range for DT_R8.`, value);
  steps.check(`isinf(${result}) AND isfinite(${value.sql}::DOUBLE)`, overflow);
  return result;
}

/** For functions on which DuckDB throws outside their domain. */
function within(call: Call, sqlFunction: string, value: Term, domain: '> 0' | '>= 0'): string {
  const number = asDouble(call, value);
  const reason = `${call.name} needs a number ${domain === '> 0' ? 'above zero' : 'that is not negative'}.`;
  const result = `CASE WHEN ${number} ${domain} THEN ${sqlFunction}(${number}) END`;
  return call.steps.attempt(result, [value], invalid(reason, value));
}

function toWhole({ steps, type }: Call, sqlFunction: string, value: Term): string {
  if (familyOf(type) === 'integer') return value.sql;
  const result = `${sqlFunction}(${value.sql})`;
  if (familyOf(type) === 'float') return result;
  return steps.attempt(tryExact(steps, result, type), [value], outOfRange(value, type));
}

function round(call: Call, value: Term, digits: Term): string {
  const { steps, type } = call;
  const places = countOf(call, digits, 'number of digits', 0);
  if (familyOf(type) === 'float') {
    const rounded = `round(${value.sql}::DOUBLE, least(${places}, 400)::INTEGER)::${carrierOf(type)}`;
    return `CASE WHEN ${places} IS NOT NULL THEN ${rounded} END`;
  }
  // DuckDB rounds a decimal only to a constant number of places. It drops the cases that a constant rules out.
  const cases = Array.from(
    { length: scaleOf(type) },
    (_, scale) => `WHEN ${places} = ${scale} THEN TRY_CAST(round(${value.sql}, ${scale}) AS ${carrierOf(type)})`,
  );
  const result = `CASE ${cases.join(' ')} WHEN ${places} IS NOT NULL THEN ${value.sql} END`;
  return steps.attempt(tryExact(steps, result, type), [value, digits], outOfRange(value, type));
}

function power(call: Call, base: Term, exponent: Term): string {
  const [a, b] = [asDouble(call, base), asDouble(call, exponent)];
  call.steps.checkCases([
    [`${a} = 0 AND ${b} < 0`, invalid('Zero has no negative power.', exponent)],
    [`${a} < 0 AND ${b} <> trunc(${b})`, invalid('A negative number has no fractional power.', base)],
  ]);
  return finite(call, `power(${a}, ${b})`, base);
}

export const mathFunctions: Implementations = {
  ABS: ({ steps }, value) => changeSign(steps, value, (sql) => `abs(${sql})`),
  CEILING: (call, value) => toWhole(call, 'ceil', value),
  EXP: (call, value) => finite(call, `exp(${asDouble(call, value)})`, value),
  FLOOR: (call, value) => toWhole(call, 'floor', value),
  LN: (call, value) => within(call, 'ln', value, '> 0'),
  LOG: (call, value) => within(call, 'log10', value, '> 0'),
  POWER: power,
  ROUND: round,
  SIGN: (_, { sql }) => `sign(${sql})::INTEGER`,
  SQRT: (call, value) => within(call, 'sqrt', value, '>= 0'),
  SQUARE: (call, value) => finite(call, `${asDouble(call, value)} * ${asDouble(call, value)}`, value),
};
