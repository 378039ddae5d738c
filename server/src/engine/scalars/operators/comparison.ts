import type { ComparisonOperator } from '@millrace/shared/plan';
import { type Comparison, dt, familyOf, isNumeric, isTemporal, sameType } from '@millrace/shared/types';
import { scaleOf } from '../carriers.ts';
import { convert } from '../conversions/convert.ts';
import { equalityKey, orderingKey } from '../keys.ts';
import type { Steps, Term } from '../steps.ts';
import { ticksOf } from '../ticks.ts';
import { wholeDigits } from './decimals.ts';

function compareNumbers(steps: Steps, left: Term, operator: string, right: Term): string {
  const kinds = [left.type.kind, right.type.kind];
  const float = (['DT_R8', 'DT_R4'] as const).find((kind) => kinds.includes(kind));
  if (float) return `${convert(steps, left, dt(float)).sql} ${operator} ${convert(steps, right, dt(float)).sql}`;
  if (familyOf(left.type) === 'integer' && familyOf(right.type) === 'integer')
    return `${left.sql} ${operator} ${right.sql}`;
  const scale = Math.max(scaleOf(left.type), scaleOf(right.type));
  const digits = Math.max(wholeDigits(left.type), wholeDigits(right.type)) + scale;
  const common = `DECIMAL(${Math.min(digits, 38)},${scale})`;
  const compared = `TRY_CAST(${left.sql} AS ${common}) ${operator} TRY_CAST(${right.sql} AS ${common})`;
  if (digits <= 38) return compared;
  // The side that cannot take the other's decimals is the larger by far, so its sign decides.
  const [leftWeight, rightWeight] = scaleOf(left.type) < scale ? [1, 0] : [0, 1];
  return `coalesce(${compared}, sign(${left.sql}) * ${leftWeight} ${operator} sign(${right.sql}) * ${rightWeight})`;
}

export function compare(
  steps: Steps,
  left: Term,
  operator: ComparisonOperator,
  right: Term,
  comparison?: Comparison,
): string {
  const isAlike = sameType(left.type, right.type);
  if (!isAlike && isNumeric(left.type)) return `(${compareNumbers(steps, left, operator, right)})`;
  if (!isAlike && isTemporal(left.type)) return `(${ticksOf(left)} ${operator} ${ticksOf(right)})`;
  const key = operator === '==' || operator === '!=' ? equalityKey : orderingKey;
  return `(${key(left.sql, left.type, comparison)} ${operator} ${key(right.sql, right.type, comparison)})`;
}
