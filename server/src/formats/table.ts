import { basename } from 'node:path';
import { nameGiver, namesOf } from '@millrace/shared/document';
import type { DescribedColumn, Description } from '@millrace/shared/metadata';
import { UserError } from '../user-error.ts';
import type { FileReadRequest, LaidOutFile } from './file-format.ts';
import { columnsNamed, type FileRecord, positionsOf, type Records, textColumn } from './records.ts';

/** What a flat file and a sheet have in common: rows of cells, perhaps under a header. */
interface TableLayout {
  readonly header: boolean;
  readonly matchColumnsBy: 'name' | 'position';
  readonly footerRows: number;
  readonly skipBlankRows: boolean;
  /** Even where blank rows are kept. */
  readonly skipsEmptyLines?: boolean;
}

/** Where the snapshot's fields are in one file. */
export interface Binding {
  readonly positions: readonly number[];
  /** The number of values in a row. */
  readonly width: number;
  /** The header, if the file has one. */
  readonly header?: FileRecord;
}

/** How many records it takes to see a table's shape. */
export const sampleSize = 200;

export const hasNoText = ({ values, fault }: FileRecord): boolean => !fault && values.every((value) => !value?.trim());

/** How far a record's values reach, leaving out empty ones at its end. */
export const extentOf = ({ values }: FileRecord): number => values.findLastIndex((value) => value?.trim()) + 1;

/** A name for each of the first `width` columns, no two alike. */
function headerNames(header: FileRecord | undefined, width: number): string[] {
  const give = nameGiver([]);
  return Array.from({ length: width }, (_, index) => give(header?.values[index]?.trim() || `Column ${index}`));
}

const emptyFile = (path: string): UserError =>
  new UserError(
    `${basename(path)} is empty where its table should be. Check that it was saved completely, and that its rows are not skipped.`,
  );

/** The columns of a table, given its first records. */
export function tableColumns(
  { path, fields }: LaidOutFile,
  layout: TableLayout,
  sample: readonly FileRecord[],
): DescribedColumn[] {
  const first = sample.find((record) => !hasNoText(record));
  if (!first && (layout.header || fields.length === 0)) throw emptyFile(path);
  if (!first) return [...fields];
  const reach = Math.min(first.values.length, Math.max(...sample.map(extentOf)));
  const names = headerNames(layout.header ? first : undefined, first.values.length);
  const columns =
    layout.header && layout.matchColumnsBy === 'name'
      ? columnsNamed(names, fields)
      : names.map((name, index) => fields[index] ?? textColumn(name));
  const known = new Set(namesOf(fields));
  return columns.slice(0, Math.max(reach, columns.findLastIndex(({ name }) => known.has(name)) + 1));
}

const namesIn = (record: FileRecord): string[] => headerNames(record, record.values.length);

/** Whether a record could be the header of these fields. */
export const namesFields = (record: FileRecord, fields: readonly DescribedColumn[]): boolean =>
  !positionsOf(namesOf(fields), namesIn(record)).includes(-1);

/** Why the header lacks known columns, if `diagnose` finds them under other settings. */
export async function misreadingOf(
  { fields }: LaidOutFile,
  columns: readonly DescribedColumn[],
  diagnose: () => Promise<string | undefined>,
): Promise<Pick<Description, 'misreading'>> {
  const misreading = positionsOf(namesOf(fields), namesOf(columns)).includes(-1) && (await diagnose());
  return misreading ? { misreading } : {};
}

const listed = (names: readonly string[]): string =>
  `${names.slice(0, 8).join(', ').slice(0, 200)}${names.length > 8 ? ', …' : ''}`;

/** Finds the fields in a table. `diagnose` may know a better cause than a missing column, as a sentence. */
export async function bindFields(
  { path, fields }: LaidOutFile,
  layout: TableLayout,
  sample: readonly FileRecord[],
  diagnose: () => Promise<string | undefined>,
): Promise<Binding> {
  const inOrder = { positions: fields.map((_, index) => index), width: fields.length };
  if (!layout.header) return inOrder;
  const header = sample.find((record) => !hasNoText(record));
  if (!header) throw emptyFile(path);
  if (layout.matchColumnsBy === 'position') return { ...inOrder, header };

  const positions = positionsOf(namesOf(fields), namesIn(header));
  const missing = namesOf(fields).filter((_, index) => positions[index] === -1);
  if (missing.length === 0) return { positions, header, width: Math.max(extentOf(header), Math.max(...positions) + 1) };
  const cause =
    (await diagnose()) ??
    `Its header has ${listed(namesIn(header))}. Mend the file, or refresh the source's columns if the change is meant.`;
  throw new UserError(`${basename(path)} has no column named ${listed(missing)}. ${cause}`);
}

/** The rows between header and footer, with their values in the order of the fields. */
export async function* tableBody(
  records: Records,
  layout: TableLayout,
  { positions, header }: Binding,
  check: (record: FileRecord) => FileRecord,
  onSkipped?: FileReadRequest['onSkipped'],
): Records {
  const isBlank = ({ values, fault, raw }: FileRecord): boolean =>
    (layout.skipsEmptyLines && raw === '') ||
    (layout.skipBlankRows && !fault && values.every((value) => value === null));
  const bound = (row: FileRecord): FileRecord => {
    const { values, line, raw, fault } = row.fault ? row : check(row);
    return { values: positions.map((position) => values[position] ?? null), line, raw, fault };
  };
  let held: FileRecord[] = [];
  let blanks = 0;
  for await (const batch of records) {
    const body = batch.filter((record) => record.line > (header?.line ?? 0));
    const kept = body.filter((record) => !isBlank(record));
    blanks += body.length - kept.length;
    const rows = held.concat(kept);
    held = rows.splice(Math.max(0, rows.length - layout.footerRows));
    yield rows.map(bound);
  }
  onSkipped?.({ kind: 'blank', rows: blanks });
  onSkipped?.({ kind: 'footer', rows: held.length, records: held.map(bound) });
}
