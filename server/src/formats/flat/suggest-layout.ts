import type { FlatFileSourceLayout } from '@millrace/shared/components/files';
import { UserError } from '../../user-error.ts';
import type { LaidOutFile } from '../file-format.ts';
import { type FileRecord, firstRecords, type Records } from '../records.ts';
import { findTable, hasHeader } from '../suggest/table.ts';
import { extentOf, hasNoText, sampleSize } from '../table.ts';
import { cutByWidths } from './cut-lines.ts';
import { cutRecords, flatRecords } from './flat-records.ts';
import { type FlatLayout, hasWidths } from './layout.ts';

/** A tie goes to the earlier one, since a comma is the likeliest to be part of a value. */
export const delimiterNames = { '\t': 'tabs', ';': 'semicolons', '|': 'vertical bars', ',': 'commas' };

/** Gives what is still open the plainest value. */
export const closeLayout = (layout: FlatFileSourceLayout): FlatLayout => ({
  ...layout,
  delimiter: layout.delimiter ?? ',',
  header: layout.header ?? true,
  skipRows: layout.skipRows ?? 0,
  trimSpaces: layout.trimSpaces ?? layout.format !== 'delimited',
});

/** The first records, or none if the text cannot be parsed in this way. */
export const trySample = (records: Records): Promise<FileRecord[]> =>
  firstRecords(records, sampleSize).catch((error: unknown) => {
    if (error instanceof UserError) return [];
    throw error;
  });

interface Trial {
  readonly layout: FlatLayout;
  readonly table: readonly FileRecord[];
  /** The share of the rows that have as many values as the table's first. */
  readonly evenness: number;
}

const isPadded = (record: FileRecord): boolean =>
  extentOf(record) > 1 && record.values.slice(1, extentOf(record)).every((value) => value?.startsWith(' '));

async function tryDelimiter(file: LaidOutFile, open: FlatFileSourceLayout, delimiter: string): Promise<Trial> {
  const layout = closeLayout({ ...open, delimiter });
  const sample = await trySample(flatRecords(file, layout));
  const rows = sample.filter((record) => !hasNoText(record));
  const table = open.skipRows === undefined ? findTable(rows) : rows;
  const [first] = table;
  if (open.trimSpaces === undefined && [first, rows[0]].some((row) => row && isPadded(row))) {
    return tryDelimiter(file, { ...open, trimSpaces: true }, delimiter);
  }
  const width = first?.values.length ?? 0;
  const even = table.filter(({ values, fault }) => !fault && values.length === width);
  return { layout, table, evenness: width > 1 ? even.length / rows.length : 0 };
}

/**
 * Tries each usual delimiter on the first rows. DuckDB's sniffer cannot be relied on for this: it splits
 * `a;b⏎1,5;2,5` at the commas and skips the header, and gives up on a short row or on mixed line ends.
 */
async function bestDelimiter(file: LaidOutFile, open: FlatFileSourceLayout): Promise<Trial> {
  if (open.delimiter !== undefined) return tryDelimiter(file, open, open.delimiter);
  const tryOne = (delimiter: string): Promise<Trial> => tryDelimiter(file, open, delimiter);
  const trials = await Promise.all(Object.keys(delimiterNames).map(tryOne));
  const best = trials.reduce((leader, trial) => (trial.evenness > leader.evenness ? trial : leader));
  if (best.evenness > 0) return best;
  const keepsOneColumn = ({ table }: Trial): boolean => table.every(({ values }) => values.length === 1);
  return trials.findLast(keepsOneColumn) ?? best;
}

/** The lines of a fixed-width file, with words for values, which is enough to tell a title and a header. */
async function tryLines({ path }: LaidOutFile, open: FlatFileSourceLayout): Promise<Omit<Trial, 'evenness'>> {
  const layout = closeLayout(open);
  const sample = await trySample(cutRecords(path, layout, (line) => ({ values: line.trim().split(/ {2,}| (?=\d)/) })));
  return { layout, table: sample.filter((record) => !hasNoText(record)) };
}

export async function suggestLayout(file: LaidOutFile, open: FlatFileSourceLayout): Promise<FlatLayout> {
  const isDelimited = open.format === 'delimited';
  if ((open.delimiter !== undefined || !isDelimited) && open.header !== undefined && open.skipRows !== undefined) {
    return closeLayout(open);
  }
  const { layout, table } = await (isDelimited ? bestDelimiter(file, open) : tryLines(file, open));
  return { ...layout, header: open.header ?? hasHeader(table), skipRows: open.skipRows ?? (table[0]?.line ?? 1) - 1 };
}

/** Starts a column wherever text follows a gap that runs through all of the first lines. */
export async function suggestWidths({ path }: LaidOutFile, layout: FlatLayout): Promise<number[]> {
  const sample = await firstRecords(cutRecords(path, layout, cutByWidths([Infinity], layout)), sampleSize);
  const lines = sample.map(({ raw }) => [...raw]);
  const length = Math.max(1, ...lines.map((line) => line.length));
  const profile = Array.from({ length }, (_, at) => (lines.some((line) => (line[at] ?? ' ') !== ' ') ? 'x' : ' '));
  return (profile.join('').match(/ *x+ */g) ?? [profile]).map((column) => column.length);
}

export const needsWidths = ({ fields }: LaidOutFile, { format }: FlatLayout): boolean =>
  format !== 'delimited' && !hasWidths(fields);
