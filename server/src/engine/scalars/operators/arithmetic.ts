import { type DataType, dt, exactRange, familyOf, formatType, totalDigits } from '@millrace/shared/types';
import { carrierOf } from '../carriers.ts';
import { convert } from '../conversions/convert.ts';
import { tryExact } from '../conversions/numbers.ts';
import { outOfRange } from '../failures.ts';
import type { Failure, Steps, Term } from '../steps.ts';
import { textOf } from '../text-of.ts';
import { addDecimals, alwaysFits, divideDecimals, multiplyDecimals } from './decimals.ts';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';

interface Operation {
  readonly left: Term;
  readonly operator: ArithmeticOperator;
  readonly right: Term;
  readonly type: DataType;
}

/** Computes in a type that cannot overflow. NULL if the result does not fit back. */
function onIntegers({ left, operator, right, type }: Operation): string {
  const isUnsignedProduct = operator === '*' && exactRange(type).min === 0n;
  const wide = `${isUnsignedProduct ? 'U' : ''}${totalDigits(type) > 10 ? 'HUGEINT' : 'BIGINT'}`;
  const result = `${left.sql}::${wide} ${operator === '/' ? '//' : operator} ${right.sql}::${wide}`;
  return `TRY_CAST(${result} AS ${carrierOf(type)})`;
}

function onFloats(steps: Steps, { left, operator, right, type }: Operation): string {
  const [a, b] = [convert(steps, left, type).sql, convert(steps, right, type).sql];
  const result = steps.name(`(${a} ${operator} ${b})::${carrierOf(type)}`);
  return `CASE WHEN isfinite(${result}) OR NOT isfinite(${a}) OR NOT isfinite(${b}) THEN ${result} END`;
}

function onDecimals(steps: Steps, operation: Operation): string {
  const { left, operator, right, type } = operation;
  if (type.kind === 'DT_CY') {
    const unrounded = dt('DT_NUMERIC', 38, operator === '+' || operator === '-' ? 4 : 8);
    return tryExact(steps, onDecimals(steps, { ...operation, type: unrounded }), type);
  }
  if (operator === '+' || operator === '-') return addDecimals(steps, left, operator, right, type);
  return operator === '*' ? multiplyDecimals(left, right, type) : divideDecimals(steps, left, right, type);
}

export function arithmetic(steps: Steps, operation: Operation): string {
  const { left, operator, right, type } = operation;
  const offending = `${textOf(left.sql, left.type)} || ' ${operator} ' || ${textOf(right.sql, right.type)}`;
  const overflow: Failure = {
    kind: 'overflow',
    reason: `The result is out of range for ${formatType(type)}.`,
    offending,
  };
  const divides = operator === '/' || operator === '%';
  if (divides) {
    const byZero: Failure = { kind: 'conversion', reason: 'The divisor is zero.', offending };
    steps.check(`${right.sql}::DOUBLE = 0 AND ${left.sql} IS NOT NULL`, byZero);
  }
  if (familyOf(type) === 'integer') return steps.attempt(onIntegers(operation), [left, right], overflow);
  if (familyOf(type) === 'float') return steps.attempt(onFloats(steps, operation), [left, right], overflow);
  const result = onDecimals(steps, operation);
  const isSafe = !divides && alwaysFits(operator, left.type, right.type, type);
  return isSafe ? result : steps.attempt(result, [left, right], overflow);
}

/** For negation and ABS, which overflow only on the lowest value of a two's complement type. */
export function changeSign(steps: Steps, value: Term, change: (sql: string) => string): string {
  const { sql, type } = value;
  if (familyOf(type) !== 'integer' && type.kind !== 'DT_CY') return change(sql);
  const wide = type.kind === 'DT_CY' ? sql : `${sql}::${totalDigits(type) > 10 ? 'HUGEINT' : 'BIGINT'}`;
  return steps.attempt(tryExact(steps, change(wide), type), [value], outOfRange(value, type));
}

export function bitwise(left: Term, operator: '&' | '|' | '^', right: Term, type: DataType): string {
  const [a, b] = [left, right].map(({ sql }) => `${sql}::${carrierOf(type)}`);
  return operator === '^' ? `xor(${a}, ${b})` : `(${a} ${operator} ${b})`;
}
