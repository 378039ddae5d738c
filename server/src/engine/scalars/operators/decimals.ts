import { type DataType, dt, exactRange, totalDigits } from '@millrace/shared/types';
import { carrierOf, exactLiteral, scaleOf } from '../carriers.ts';
import type { Steps, Term } from '../steps.ts';

/*
 * DuckDB's own decimal arithmetic throws on overflow and divides in floating point. These give the exact result as a
 * DT_NUMERIC `type`, or NULL where it does not fit, and stay within 64 bits where the operands allow.
 */

const widest = 38;
const widestIn64Bits = 18;

export const wholeDigits = (type: DataType): number => totalDigits(type) - scaleOf(type);

/** Whether the value has at most so many digits, its decimals included. */
function hasDigits({ sql, type }: Term, digits: number): string {
  if (totalDigits(type) <= digits) return 'true';
  const { min } = exactRange(type);
  const most = 10n ** BigInt(digits) - 1n;
  return `${sql} BETWEEN ${exactLiteral(type, min === 0n ? 0n : -most)} AND ${exactLiteral(type, most)}`;
}

const unscaled = ({ sql }: Term): string => `replace(${sql}::VARCHAR, '.', '')::HUGEINT`;

/** In units of the last decimal of `type`, and without a sign, which leaves room for twice the largest DT_NUMERIC. */
function magnitude(term: Term, type: DataType): string {
  return `TRY_CAST(abs(${unscaled(term)}) || '${'0'.repeat(scaleOf(type) - scaleOf(term.type))}' AS UHUGEINT)`;
}

/** The inverse of `unscaled`. */
function scaled(integer: string, type: DataType): string {
  const unit = exactLiteral(dt('DT_NUMERIC', widest, scaleOf(type)), 1n);
  return `TRY_CAST(TRY_CAST(${integer} AS DECIMAL(${widest},0)) * ${unit} AS ${carrierOf(type)})`;
}

/** Whether a sum or a product of the two always fits the type. */
export function alwaysFits(operator: string, left: DataType, right: DataType, type: DataType): boolean {
  const [a, b] = [wholeDigits(left), wholeDigits(right)];
  return (operator === '*' ? a + b : Math.max(a, b) + 1) <= wholeDigits(type);
}

export function addDecimals(steps: Steps, left: Term, operator: '+' | '-', right: Term, type: DataType): string {
  const carrier = carrierOf(type);
  if (alwaysFits(operator, left.type, right.type, type)) {
    return `(${left.sql}::${carrier} ${operator} ${right.sql}::${carrier})::${carrier}`;
  }
  const a = steps.name(`TRY_CAST(${left.sql} AS ${carrier})`);
  const b = steps.name(`${operator}TRY_CAST(${right.sql} AS ${carrier})`);
  const room = `${exactLiteral(type, exactRange(type).max)} - abs(${b})`;
  const sum = `WHEN sign(${a}) <> sign(${b}) OR abs(${a}) <= ${room} THEN (${a} + ${b})::${carrier}`;
  // An operand that is out of range itself can still be brought back by one of the opposite sign.
  const [leftSign, rightSign] = [`sign(${left.sql})`, `${operator}sign(${right.sql})`];
  const cancelled = (sign: string, large: Term, small: Term): string =>
    scaled(`${sign} * TRY_CAST(${magnitude(large, type)} - ${magnitude(small, type)} AS HUGEINT)`, type);
  const rescue =
    scaleOf(left.type) < scaleOf(type) ? cancelled(leftSign, left, right) : cancelled(rightSign, right, left);
  return `CASE ${sum} WHEN ${leftSign} <> ${rightSign} THEN ${rescue} END`;
}

export function multiplyDecimals(left: Term, right: Term, type: DataType): string {
  const product = (digits: number): string => {
    const factors = [left, right].map(({ sql, type }) => `${sql}::DECIMAL(${digits},${scaleOf(type)})`).join(' * ');
    return digits === totalDigits(type) ? `(${factors})` : `TRY_CAST(${factors} AS ${carrierOf(type)})`;
  };
  if (totalDigits(left.type) + totalDigits(right.type) <= widestIn64Bits) return product(widestIn64Bits);
  const areShort = [left, right].map((term) => hasDigits(term, widestIn64Bits / 2)).join(' AND ');
  const short = scaleOf(type) <= widestIn64Bits ? `WHEN ${areShort} THEN ${product(widestIn64Bits)}` : '';
  // A HUGEINT reaches 1.7e38, which leaves room for the error of the estimate.
  const estimate = `abs(${left.sql}::DOUBLE * ${right.sql}::DOUBLE) * 1e${scaleOf(type)}`;
  const borderline = `WHEN ${estimate} < 1.1e38 THEN ${scaled(`${unscaled(left)} * ${unscaled(right)}`, type)}`;
  return `CASE ${short} WHEN ${estimate} < 0.9e38 THEN ${product(widest)} ${borderline} END`;
}

/**
 * `dividend` × 10^shift ÷ `divisor` for positive HUGEINTs, a digit at a time. Ten times a remainder can overflow, so
 * each digit is first underestimated from a tenth of the divisor, and then made up from what is left.
 */
function longDivision(dividend: string, divisor: string, shift: number): string {
  const tenth = `(${divisor} // 10 + 1)`;
  const estimate = `(so_far.remainder // ${tenth})`;
  const rest = `(10 * (so_far.remainder % ${tenth}) + ${estimate} * (10 - ${divisor} % 10))`;
  const quotient = `CASE WHEN so_far.quotient < ${10n ** 37n} THEN so_far.quotient * 10 + ${estimate} + ${rest} // ${divisor} END`;
  const start = `{quotient: ${dividend} // ${divisor}, remainder: ${dividend} % ${divisor}}`;
  const states = `list_transform(range(${shift + 1}), lambda digit: ${start})`;
  return `list_reduce(${states}, lambda so_far, unused: {quotient: ${quotient}, remainder: ${rest} % ${divisor}}).quotient`;
}

/** Digits past the type's scale are cut, as SQL Server cuts them. A zero divisor gives NULL. */
export function divideDecimals(steps: Steps, left: Term, right: Term, type: DataType): string {
  const shift = scaleOf(type) - scaleOf(left.type) + scaleOf(right.type);
  const [dividend, divisor] = [steps.name(unscaled(left)), steps.name(unscaled(right))];
  const direct = `${dividend} * ${10n ** BigInt(Math.min(shift, widest))} // ${divisor}`;
  if (totalDigits(left.type) + shift <= widest) return scaled(direct, type);
  const long = `sign(${dividend}) * sign(${divisor}) * ${longDivision(`abs(${dividend})`, `abs(${divisor})`, shift)}`;
  const isSmall = `abs(${dividend}) < ${10n ** BigInt(Math.max(widest - shift, 0))}`;
  return scaled(`CASE WHEN ${isSmall} THEN ${direct} ELSE ${long} END`, type);
}
