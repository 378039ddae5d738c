import type { Value } from '@millrace/shared/types';
import type { FileRecord } from '../records.ts';
import { hasNoText } from '../table.ts';

/** A number, date or time, however it is spelled. */
const isFigure = (value: Value | undefined): boolean => /^[-+(]?\d[\d\s.,:/TZ+)-]*$/.test(value?.trim() ?? '');

const filled = ({ values }: FileRecord): number => values.filter((value) => value?.trim()).length;

function commonest(numbers: readonly number[]): number {
  const tally = (wanted: number): number => numbers.filter((number) => number === wanted).length;
  return [...new Set(numbers)].sort((a, b) => tally(b) - tally(a) || b - a)[0] ?? 0;
}

/** Whether the first of these rows names the columns. It does unless it has figures where the rest have them. */
export function hasHeader([first, ...rest]: readonly FileRecord[]): boolean {
  const values = first?.values ?? [];
  const labelsFigures = values.some(
    (value, index) => value?.trim() && !isFigure(value) && rest.length > 0 && rest.every(isFigureAt(index)),
  );
  const countsYears = values.some(
    (value, index) => /^(19|20)\d\d$/.test(value ?? '') && Number(values[index + 1]) === Number(value) + 1,
  );
  return !values.some(isFigure) || labelsFigures || countsYears;
}

const isFigureAt =
  (index: number) =>
  ({ values }: FileRecord): boolean =>
    isFigure(values[index]);

/** The rows of the table in a sample, without blank rows and without a title or captions above its header. */
export function findTable(sample: readonly FileRecord[]): FileRecord[] {
  const rows = sample.filter((record) => !hasNoText(record));
  const width = commonest(rows.map(filled).filter((count) => count > 1));
  const start = rows.findIndex((row) => filled(row) >= width);
  const [above, table] = [rows.slice(0, start), rows.slice(start)];
  const [first, second] = table;
  if (!first || first.values.some(isFigure)) return first && isSetApart(above, first) ? table : rows;
  const areTitles = above.length < table.length + 3 && above.every((row) => filled(row) === 1 && row.values[0]);
  return areTitles || second?.values.some(isFigure) ? table : rows;
}

/** Single cells, and then a blank row. */
const isSetApart = (above: readonly FileRecord[], first: FileRecord): boolean =>
  above.every((row) => filled(row) === 1 && !row.values.some(isFigure) && row.line < first.line - 1);
