import * as z from 'zod';
import { field } from '../../../fields/index.ts';
import { type DataType, dt, exactRange, familyOf, isNumeric } from '../../../types/index.ts';
import { comparison } from '../common/settings.ts';

export const operationLabels = {
  groupBy: 'Group by',
  count: 'Count',
  countAll: 'Count all',
  countDistinct: 'Count distinct',
  sum: 'Sum',
  average: 'Average',
  minimum: 'Minimum',
  maximum: 'Maximum',
} as const;
export type Operation = keyof typeof operationLabels;

export const aggregationSettings = z.object({
  operation: field(z.enum(Object.keys(operationLabels) as Operation[]).default('groupBy'), {
    label: 'Operation',
    options: operationLabels,
  }),
  comparison,
});

export const takesNumbers = (operation: Operation): boolean => operation === 'sum' || operation === 'average';

export const compares = (operation: Operation): boolean =>
  ['groupBy', 'countDistinct', 'minimum', 'maximum'].includes(operation);

function sumType(type: DataType): DataType {
  if (familyOf(type) === 'float') return dt('DT_R8');
  if (familyOf(type) === 'integer') return dt(exactRange(type).min < 0n ? 'DT_I8' : 'DT_UI8');
  return type.kind === 'DT_NUMERIC' ? dt('DT_NUMERIC', 38, type.scale ?? 0) : type;
}

function averageType(type: DataType): DataType {
  if (familyOf(type) !== 'decimal') return dt('DT_R8');
  return type.kind === 'DT_CY' ? type : dt('DT_NUMERIC', 38, Math.max(type.scale ?? 0, 6));
}

export function resultType(operation: Operation, source: DataType | undefined): DataType | undefined {
  if (operation === 'count' || operation === 'countAll') return dt('DT_UI8');
  if (operation === 'countDistinct') return dt('DT_UI4');
  if (!source || !takesNumbers(operation) || !isNumeric(source)) return source;
  return operation === 'sum' ? sumType(source) : averageType(source);
}

/** Division cuts its last digit off, so an exact average is worked out with one more, by which to round. */
export const workingType = (operation: Operation, result: DataType): DataType =>
  operation === 'average' && familyOf(result) !== 'float'
    ? dt('DT_NUMERIC', 38, Math.min(exactRange(result).scale + 1, 38))
    : result;
