import type { DataType } from '@millrace/shared/types';
import { invalid } from '../failures.ts';
import type { Steps, Term } from '../steps.ts';

export interface Call {
  readonly steps: Steps;
  readonly name: string;
  /** The type of the result. */
  readonly type: DataType;
  readonly args: readonly Term[];
}

/** Gives SQL in the carrier of the call's type. The checker has seen to the number and types of the arguments. */
export type Implementations = Readonly<Record<string, (call: Call, ...args: Term[]) => string>>;

/** No text is longer, and DuckDB's string functions throw on much larger positions. */
const longestText = 2 ** 31 - 1;

/** An integer argument as a BIGINT that DuckDB accepts as a position. One below `least` is NULL, and an error unless another argument is NULL. */
export function countOf({ steps, name, args }: Call, count: Term, what: string, least: 0 | 1): string {
  const known = typeof count.constant === 'string' ? Number(count.constant) : -1;
  if (known >= least) return `${Math.min(known, longestText)}::BIGINT`;
  const rule = least === 0 ? 'cannot be negative' : 'must be 1 or more';
  const present = args.filter((arg) => arg !== count).map(({ sql }) => `${sql} IS NOT NULL`);
  steps.check(
    [`${count.sql} < ${least}`, ...present].join(' AND '),
    invalid(`The ${what} given to ${name} ${rule}.`, count),
  );
  return steps.name(`CASE WHEN ${count.sql} >= ${least} THEN least(${count.sql}, ${longestText})::BIGINT END`);
}
