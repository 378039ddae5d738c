import { type Comparison, type DataType, dt, sameType, type Value } from '../types/index.ts';
import type { ComparisonOperator, ConversionRules, Scalar } from './scalar.ts';

const boolean = dt('DT_BOOL');

export const columnValue = ({ id, type }: { id: string; type: DataType }): Scalar => ({ op: 'column', id, type });

export const literal = (type: DataType, value: Value): Scalar => ({ op: 'literal', type, value });

export const variableValue = (name: string, type: DataType): Scalar => ({ op: 'variable', name, type });

export const convert = (operand: Scalar, type: DataType, rules: ConversionRules = { style: 'exact' }): Scalar =>
  sameType(operand.type, type) ? operand : { op: 'convert', operand, type, rules };

export const compare = (
  left: Scalar,
  operator: ComparisonOperator,
  right: Scalar,
  comparison?: Comparison,
): Scalar => ({
  op: 'binary',
  type: boolean,
  operator,
  left,
  right,
  comparison,
});

export const and = (left: Scalar, right: Scalar): Scalar => ({
  op: 'binary',
  type: boolean,
  operator: '&&',
  left,
  right,
});

export const or = (left: Scalar, right: Scalar): Scalar => ({
  op: 'binary',
  type: boolean,
  operator: '||',
  left,
  right,
});

export const not = (operand: Scalar): Scalar => ({ op: 'unary', type: boolean, operator: '!', operand });

export const isNull = (operand: Scalar): Scalar => ({ op: 'call', type: boolean, name: 'ISNULL', args: [operand] });

/** Both must have the same type. */
export const replaceNull = (value: Scalar, replacement: Scalar): Scalar => ({
  op: 'call',
  name: 'REPLACENULL',
  type: value.type,
  args: [value, replacement],
});

/** Both branches must have the same type. A NULL condition gives NULL. */
export const choose = (condition: Scalar, whenTrue: Scalar, whenFalse: Scalar): Scalar => ({
  op: 'conditional',
  type: whenTrue.type,
  condition,
  whenTrue,
  whenFalse,
});

export const failure = (type: DataType, reason: string, offending?: Scalar): Scalar => ({
  op: 'fail',
  type,
  reason,
  offending,
});
