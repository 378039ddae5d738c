// A datetime and a smalldatetime hold less than DT_DBTIMESTAMP says, so no conversion has noticed what they would lose.
import type { Row } from '../../rows/row-stream.ts';
import { type Load, type LoadColumn, RowRefusal } from '../driver.ts';
import { asStored } from '../normal-form.ts';

/** Matches the times that each type cannot hold. */
const inexactTimes = new Map([
  ['datetime', /\.\d\d[^037]/],
  ['smalldatetime', /:(?!00)\d\d(\.\d+)?$|\.\d*[1-9]/],
]);

/** Why this rounding would do harm, if it would. A datetime's steps of 1/300 s alone do none. */
function harmOf({ name, nativeType, isKey }: LoadColumn, value: string): string | undefined {
  if (nativeType === 'smalldatetime')
    return `${name} is a smalldatetime, which would round the time to the minute. Drop the seconds first`;
  if (isKey)
    return `The key ${name} is a datetime, which would round the time into another row's key. Make it a datetime2`;
  if (/\.999/.test(value))
    return `${name} is a datetime, which would round the time into the next second. Make it a datetime2`;
  return undefined;
}

/** The rows as the table will hold them, and how many values of each column that has changed. */
export function roundTimes(
  { columns, mayRound }: Load,
  given: readonly Row[],
): { rows: Row[]; counts: Map<string, number> } {
  const rows = [...given];
  const counts = new Map<string, number>();
  for (const [index, column] of columns.entries()) {
    const inexact = inexactTimes.get(column.nativeType ?? '');
    for (const [place, row] of inexact ? rows.entries() : []) {
      const value = row[index];
      if (!value || !inexact?.test(value)) continue;
      const harm = mayRound ? undefined : harmOf(column, value);
      if (harm) throw new RowRefusal(`${harm}, or set Convert values to As SSIS does.`, 'truncation', column.name);
      rows[place] = row.with(index, asStored(column, value));
      counts.set(column.name, (counts.get(column.name) ?? 0) + 1);
    }
  }
  return { rows, counts };
}
