import { type DataType, exactRange, familyOf, formatType, totalDigits } from '@millrace/shared/types';
import { carrierOf, exactLiteral, scaleOf } from '../carriers.ts';
import { failureOf, invalid, outOfRange } from '../failures.ts';
import type { Failure, Steps, Term } from '../steps.ts';
import type { Conversion } from './conversion.ts';

/** `refuse` cuts too, and marks the value if that changed it. */
type Rounding = 'round' | 'halfEven' | 'cut' | 'refuse';

function roundingOf({ style, excessDecimals, to }: Conversion): Rounding {
  if (style === 'exact') return excessDecimals ?? 'refuse';
  return familyOf(to) === 'integer' ? 'halfEven' : (excessDecimals ?? 'cut');
}

/** A number or its text as an integer or decimal type, rounded away from zero; NULL if it is out of range. */
export function tryExact(steps: Steps, sql: string, to: DataType): string {
  const cast = `TRY_CAST(${sql} AS ${carrierOf(to)})`;
  if (to.kind !== 'DT_CY' && to.kind !== 'DT_DECIMAL') return cast;
  const { min, max } = exactRange(to);
  const value = steps.name(cast);
  return `CASE WHEN ${value} BETWEEN ${exactLiteral(to, min)} AND ${exactLiteral(to, max)} THEN ${value} END`;
}

type Case = readonly [condition: string, failure: Failure];

/** Tells a negative value for an unsigned type from other values that are out of range. */
function rangeCases(missing: string, isNegative: string, value: Term, to: DataType): Case[] {
  const overflow: Case = [missing, outOfRange(value, to)];
  if (exactRange(to).min < 0n) return [overflow];
  const mismatch = failureOf('signMismatch', `The value is negative, and ${to.kind} is unsigned.`, value);
  return [[`${missing} AND ${isNegative}`, mismatch], overflow];
}

function lostDecimals(value: Term, to: DataType): Failure {
  if (familyOf(to) === 'integer') return invalid(`The value has decimals, which ${to.kind} cannot hold.`, value);
  return failureOf('truncation', `The value has more decimals than ${formatType(to)} can hold.`, value);
}

function checkedExact(sql: string, value: Term, { steps, to }: Conversion): string {
  const result = steps.name(tryExact(steps, sql, to));
  const missing = `${result} IS NULL AND ${value.sql} IS NOT NULL`;
  steps.checkCases(rangeCases(missing, `sign(${value.sql}) < 0`, value, to));
  return result;
}

function withoutExcessDecimals(value: Term, conversion: Conversion): string {
  const { sql, type } = value;
  const scale = scaleOf(conversion.to);
  const cut = `trunc(${sql}, ${scale})::${carrierOf(type)}`;
  const rounded = `round(${sql}, ${scale})`;
  const rounding = roundingOf(conversion);
  if (rounding === 'round') return rounded;
  if (rounding === 'refuse') conversion.steps.check(`${cut} <> ${sql}`, lostDecimals(value, conversion.to));
  if (rounding !== 'halfEven') return cut;
  const half = exactLiteral(type, 5n * 10n ** BigInt(scaleOf(type) - 1));
  const whole = `trunc(${sql})::HUGEINT`;
  return `CASE WHEN abs(${sql} - ${cut}) = ${half} AND ${whole} % 2 = 0 THEN ${whole} ELSE ${rounded}::HUGEINT END`;
}

export function exactToExact(value: Term, conversion: Conversion): string {
  const [source, target] = [exactRange(value.type), exactRange(conversion.to)];
  if (source.scale > target.scale) return checkedExact(withoutExcessDecimals(value, conversion), value, conversion);
  const shift = 10n ** BigInt(target.scale - source.scale);
  const fits = source.min * shift >= target.min && source.max * shift <= target.max;
  return fits ? `${value.sql}::${carrierOf(conversion.to)}` : checkedExact(value.sql, value, conversion);
}

/** Rewrites `-1.5e-3` as `-0.0015`. The result always has a point, and a digit before it. */
export function plainNotation(steps: Steps, number: string): string {
  const whole = `regexp_extract(${number}, '^[+-]?(\\d*)', 1)`;
  const digits = steps.name(`${whole} || regexp_extract(${number}, '\\.(\\d*)', 1)`);
  const exponent = `coalesce(TRY_CAST(nullif(regexp_extract(${number}, '[eE](.*)', 1), '') AS INTEGER), 0)`;
  const point = steps.name(`length(${whole}) + ${exponent}`);
  const before = `left(${digits}, greatest(${point}, 0)) || repeat('0', ${point} - length(${digits}))`;
  const after = `repeat('0', -${point}) || substring(${digits}, greatest(${point}, 0) + 1)`;
  return steps.name(`if(starts_with(${number}, '-'), '-0', '0') || ${before} || '.' || ${after}`);
}

/** Converts the digits of `plain`, which is NULL or digits around a point, so that no float ever rounds them. */
export function plainToExact(plain: string, origin: Term, conversion: Conversion): string {
  const { steps, to } = conversion;
  const scale = scaleOf(to);
  const rounding = roundingOf(conversion);
  const upTo = (decimals: number): string => `left(${plain}, strpos(${plain}, '.') + ${decimals})`;
  const digits = {
    cut: upTo(scale),
    refuse: upTo(scale),
    round: upTo(scale + 1),
    halfEven: `if(regexp_matches(${plain}, '[02468]\\.50*$'), ${upTo(0)}, ${upTo(1)})`,
  }[rounding];
  const number = familyOf(to) === 'integer' ? `TRY_CAST(${digits} AS HUGEINT)` : digits;
  const result = steps.name(tryExact(steps, number, to));
  const cases = rangeCases(`${result} IS NULL`, `starts_with(${plain}, '-')`, origin, to);
  if (rounding === 'refuse')
    cases.push([`regexp_matches(${plain}, '\\.\\d{${scale},}[1-9]')`, lostDecimals(origin, to)]);
  steps.checkCases([[`${plain} IS NULL`], ...cases]);
  return result;
}

/** A float stands for its shortest text, so that 0.29 is never cut to 0.28. */
export function floatToExact(value: Term, conversion: Conversion): string {
  const { steps, to } = conversion;
  const { sql } = value;
  // A direct cast of 2147483647.6 to INTEGER wraps around.
  if (roundingOf(conversion) === 'halfEven') return checkedExact(`TRY_CAST(${sql} AS HUGEINT)`, value, conversion);
  steps.check(`NOT isfinite(${sql})`, outOfRange(value, to));
  const text = steps.name(`CASE WHEN isfinite(${sql}) THEN ${sql}::VARCHAR END`);
  const expanded = plainNotation(steps, steps.name(`CASE WHEN contains(${text}, 'e') THEN ${text} END`));
  return plainToExact(steps.name(`coalesce(${expanded}, ${text})`), value, conversion);
}

const lostDigits = (value: Term, to: DataType): Failure =>
  failureOf('truncation', `The value has more digits than ${to.kind} can hold.`, value);

export function exactToFloat(value: Term, { steps, to, style }: Conversion): string {
  const carrier = carrierOf(to);
  const isShort = totalDigits(value.type) <= (to.kind === 'DT_R4' ? 6 : 15);
  // DuckDB divides to convert a decimal, which can miss the nearest float of a long one. Its text cannot.
  const source = isShort || familyOf(value.type) === 'integer' ? value.sql : `${value.sql}::VARCHAR`;
  if (isShort || style === 'cast') return `${source}::${carrier}`;
  const result = steps.name(`${source}::${carrier}`);
  const readBack = `TRY_CAST(${result}::VARCHAR AS ${carrierOf(value.type)})`;
  steps.check(`${readBack} IS DISTINCT FROM ${value.sql}`, lostDigits(value, to));
  return result;
}

export function floatToFloat(value: Term, { steps, to, style }: Conversion): string {
  if (to.kind === 'DT_R8') return `${value.sql}::DOUBLE`;
  const result = steps.attempt(`TRY_CAST(${value.sql} AS FLOAT)`, [value], outOfRange(value, to));
  if (style === 'exact') {
    steps.check(`${value.sql} NOT IN (${result}::DOUBLE, ${result}::VARCHAR::DOUBLE)`, lostDigits(value, to));
  }
  return result;
}

export function booleanToNumber(value: Term, conversion: Conversion): string {
  const { steps, to, style } = conversion;
  const truth = style === 'exact' ? 1n : -1n;
  const spelled = (whenTrue: bigint, carrier: string): string =>
    `(CASE ${value.sql} WHEN true THEN ${whenTrue} WHEN false THEN 0 END)::${carrier}`;
  if (familyOf(to) === 'decimal') {
    return exactToExact(steps.term(spelled(truth, 'DECIMAL(1,0)'), { kind: 'DT_NUMERIC', precision: 1 }), conversion);
  }
  // -1 is every bit set, and that is what an unsigned type gets.
  const isUnsigned = familyOf(to) === 'integer' && exactRange(to).min === 0n;
  return spelled(isUnsigned && truth < 0n ? exactRange(to).max : truth, carrierOf(to));
}

export function numberToBoolean(value: Term, { steps, to, style }: Conversion): string {
  if (style === 'exact') steps.check(`${value.sql}::DOUBLE NOT IN (0, 1)`, outOfRange(value, to));
  return `${value.sql}::DOUBLE <> 0`;
}
