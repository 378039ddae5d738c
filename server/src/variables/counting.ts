import type { BinaryOperator, Scalar } from '@millrace/shared/plan';
import { isCanonicalInteger, type TypedValue, type Value } from '@millrace/shared/types';

type Variables = ReadonlyMap<string, TypedValue>;

const operations: Partial<Record<BinaryOperator, (left: bigint, right: bigint) => bigint | boolean>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
};

function compute(scalar: Scalar, variables: Variables): bigint | boolean | undefined {
  const fitting = (value: Value | bigint = null): bigint | undefined =>
    value !== null && isCanonicalInteger(scalar.type, String(value)) ? BigInt(value) : undefined;
  const integer = (operand: Scalar): bigint | undefined => {
    const value = compute(operand, variables);
    return typeof value === 'bigint' ? value : undefined;
  };
  switch (scalar.op) {
    case 'literal':
      return fitting(scalar.value);
    case 'variable':
      return fitting(variables.get(scalar.name)?.value);
    case 'convert':
      return fitting(integer(scalar.operand));
    case 'binary': {
      const [left, right] = [integer(scalar.left), integer(scalar.right)];
      if (left === undefined || right === undefined) return undefined;
      const result = operations[scalar.operator]?.(left, right);
      return typeof result === 'bigint' ? fitting(result) : result;
    }
    default:
      return undefined;
  }
}

/**
 * Adds, subtracts and compares integers as the engine does, since two queries would be half the cost of a loop's turn.
 * It gives nothing for any other expression, a NULL or an overflow: those are the engine's.
 */
export const evaluateCounting = (scalar: Scalar, variables: Variables = new Map()): string | undefined =>
  compute(scalar, variables)?.toString();
