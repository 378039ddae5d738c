import type { Scalar } from '../plan/scalar.ts';
import { isNumeric } from '../types/index.ts';
import { isInteger } from './result-types.ts';

type Ratio = readonly [numerator: bigint, denominator: bigint];

function ratioOf(text: string): Ratio {
  const [digits = '', exponent = '0'] = text.split('e');
  const shift = Number(exponent) - (digits.split('.')[1]?.length ?? 0);
  return [BigInt(digits.replace('.', '')) * 10n ** BigInt(Math.max(shift, 0)), 10n ** BigInt(Math.max(-shift, 0))];
}

function combine(operator: string, [a, b]: Ratio, [c, d]: Ratio, isWhole: boolean): Ratio | undefined {
  if (operator === '+' || operator === '-') return [a * d + (operator === '+' ? c : -c) * b, b * d];
  if (operator === '*') return [a * c, b * d];
  if (c === 0n) return undefined;
  if (operator === '/') return isWhole ? [a / c, 1n] : [a * d, b * c];
  return operator === '%' ? [a % c, 1n] : undefined;
}

function fold(scalar: Scalar): Ratio | undefined {
  if (!isNumeric(scalar.type)) return undefined;
  if (scalar.op === 'literal') return scalar.value === null ? undefined : ratioOf(scalar.value);
  if (scalar.op === 'unary' && scalar.operator === '-') {
    const operand = fold(scalar.operand);
    return operand && [-operand[0], operand[1]];
  }
  if (scalar.op !== 'binary') return undefined;
  const left = fold(scalar.left);
  const right = left && fold(scalar.right);
  return left && right && combine(scalar.operator, left, right, isInteger(scalar.type));
}

/** The value of arithmetic on numeric literals alone, if it is a whole number. Everything else is left to the engine. */
export function constantInteger(scalar: Scalar): bigint | undefined {
  const ratio = fold(scalar);
  return ratio && ratio[0] % ratio[1] === 0n ? ratio[0] / ratio[1] : undefined;
}
