import type { Value } from '@millrace/shared/types';
import type { FileRecord } from '../records.ts';
import { hasNoText } from '../table.ts';

/** A number, date or time, however it is spelled. */
const isFigure = (value: Value | undefined): boolean => /^[-+(]?\d[\d\s.,:/TZ+)-]*$/.test(value?.trim() ?? '');

const hasFigures = (record: FileRecord | undefined): boolean => record?.values.some(isFigure) ?? false;

const filled = ({ values }: FileRecord): number => values.filter((value) => value?.trim()).length;

function commonest(numbers: readonly number[]): number {
  const tally = (wanted: number): number => numbers.filter((number) => number === wanted).length;
  return [...new Set(numbers)].sort((a, b) => tally(b) - tally(a) || b - a)[0] ?? 0;
}

/** Whether the first of these rows names the columns: it has no figures, or it has words above them, or years. */
export function hasHeader([first, ...rest]: readonly FileRecord[]): boolean {
  const values = first?.values ?? [];
  const isAboveFigures = (index: number): boolean =>
    rest.length > 0 && rest.every((row) => isFigure(row.values[index]));
  const labelsFigures = values.some((value, index) => value?.trim() && !isFigure(value) && isAboveFigures(index));
  const countsYears = values.some(
    (value, index) => /^(19|20)\d\d$/.test(value ?? '') && Number(values[index + 1]) === Number(value) + 1,
  );
  return !hasFigures(first) || labelsFigures || countsYears;
}

/**
 * The rows of the table in a sample, without blank rows. Narrower rows above its first full one are left out only
 * on good evidence, since they could be sparse data.
 */
export function findTable(sample: readonly FileRecord[]): FileRecord[] {
  const rows = sample.filter((record) => !hasNoText(record));
  const width = commonest(rows.map(filled).filter((count) => count > 1));
  const start = rows.findIndex((row) => filled(row) >= width);
  const [above, table] = [rows.slice(0, start), rows.slice(start)];
  const [first, second] = table;
  if (!first) return rows;

  const areTitles = above.every((row) => filled(row) === 1 && row.values[0] && !hasFigures(row));
  const isSetApart = above.every(({ line }) => line < first.line - 1);
  const isMostlyWide = 2 * table.filter((row) => filled(row) > 1).length > table.length;
  const isHeaded = hasHeader(table);
  const evidence = [
    areTitles && isSetApart,
    areTitles && isHeaded && isMostlyWide,
    !hasFigures(first) && hasFigures(second),
  ];
  return evidence.includes(true) ? table : rows;
}
