import type { Preview } from '@millrace/shared/api';
import { familyOf, isNumeric, isTemporal } from '@millrace/shared/types';
import type { SqlColumn } from './compile/slice.ts';
import { shorten } from './flow.ts';
import { orderingKey, textOf } from './scalars/index.ts';
import type { Workbench } from './workbench.ts';

type Profile = Preview['profiles'][number];

const bars = 10;

/** Where a value lies on a line, for the types that have one. It reads the value's canonical `text`. */
function positionOf({ type }: SqlColumn): string {
  if (isNumeric(type)) return 'TRY_CAST(text AS DOUBLE)';
  if (!isTemporal(type)) return 'CAST(NULL AS DOUBLE)';
  return familyOf(type) === 'time' ? 'epoch(TRY_CAST(text AS TIME))' : 'epoch(TRY_CAST(left(text, 19) AS TIMESTAMP))';
}

/** One row for each different value of each column, with its rank in the column's order and its number of rows. */
function frequencies(table: string, columns: readonly SqlColumn[]): string {
  const selectOf = (column: SqlColumn, index: number): string => `
    SELECT ${index} AS col, text, n, ${positionOf(column)} AS position, row_number() OVER (ORDER BY key) AS rank
      FROM (SELECT ${textOf('value', column.type)} AS text, ${orderingKey('value', column.type)} AS key, n
        FROM (SELECT ${column.name} AS value, count(*) AS n FROM ${table} GROUP BY value))`;
  return columns.map(selectOf).join(' UNION ALL ');
}

const summaries = `SELECT col, COALESCE(sum(n) FILTER (text IS NULL), 0), count(text), arg_min(text, rank), arg_max(text, rank)
  FROM frequencies GROUP BY col`;

/** Equal ranges for a column with many values on a line, and otherwise the commonest values. */
const histograms = `
  WITH spans AS (
    SELECT col, min(position) AS low, max(position) AS high FROM frequencies WHERE isfinite(position)
    GROUP BY col HAVING count(DISTINCT position) > ${bars} AND isfinite(high - low)),
  ranges AS (
    SELECT col, arg_min(text, rank) AS first, arg_max(text, rank) AS last, sum(n) AS n, min(rank) AS place
    FROM frequencies JOIN spans USING (col) WHERE isfinite(position)
    GROUP BY col, least(floor((position - low) / (high - low) * ${bars}), ${bars - 1})),
  commonest AS (
    SELECT col, text, text, n, row_number() OVER (PARTITION BY col ORDER BY n DESC, rank) AS place
    FROM frequencies ANTI JOIN spans USING (col) WHERE text IS NOT NULL QUALIFY place <= ${bars})
  SELECT col, first, last, n FROM (FROM ranges UNION ALL FROM commonest) ORDER BY col, place`;

/** Sums up each of a table's columns. */
export async function profile(workbench: Workbench, table: string, columns: readonly SqlColumn[]): Promise<Profile[]> {
  if (columns.length === 0) return [];
  await workbench.run(`CREATE TABLE frequencies AS ${frequencies(table, columns)}`);
  const [summed, drawn] = [await workbench.query(summaries), await workbench.query(histograms)];
  return columns.map((_, index) => {
    const [, nulls = 0, distinct = 0, minimum, maximum] = summed.find(([col]) => col === `${index}`) ?? [];
    const histogram = drawn
      .filter(([col]) => col === `${index}`)
      .map(([, first, last, count]) => ({
        label: first === last ? shorten(String(first)) : `${first} – ${last}`,
        count: Number(count),
      }));
    return {
      nulls: Number(nulls),
      distinct: Number(distinct),
      minimum: minimum ?? null,
      maximum: maximum ?? null,
      histogram,
    };
  });
}
