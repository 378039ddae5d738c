import { basename } from 'node:path';
import { type ExcelSourceLayout, excelSourceLayout, isTableOfSheet } from '@millrace/shared/components/files';
import { namesOf } from '@millrace/shared/document';
import { UserError } from '../../user-error.ts';
import type { FileFormat, FileReadRequest, LaidOutFile, Skipped } from '../file-format.ts';
import { type FileRecord, firstRecords, type Records, stageRecords } from '../records.ts';
import { settingsFrom, suggested } from '../settings.ts';
import { findTable, hasHeader } from '../suggest/table.ts';
import {
  bindFields,
  extentOf,
  hasNoText,
  misreadingOf,
  namesFields,
  sampleSize,
  tableBody,
  tableColumns,
} from '../table.ts';
import { columnIndex, columnLetters } from './cell-values.ts';
import { type Range, type Sheet, Workbook } from './workbook.ts';
import { writeExcel } from './write-excel.ts';

function rangeOf(text = 'A1'): Range {
  const [start = '', end = ''] = text.split(':');
  const rowOf = (reference: string): number => Number(reference.replace(/\D/g, ''));
  return {
    left: columnIndex(start),
    top: rowOf(start),
    right: end ? columnIndex(end) : Infinity,
    bottom: rowOf(end) || Infinity,
  };
}

const sampleOf = (workbook: Workbook, sheet: Sheet, range?: string): Promise<FileRecord[]> =>
  firstRecords(workbook.rows(sheet, rangeOf(range)), sampleSize);

const widthOf = (records: readonly FileRecord[]): number => Math.max(0, ...records.map(extentOf));

/** A sheet's rows end at their last cell, so a header would not reach a column that it leaves unnamed. */
function squared(records: readonly FileRecord[], leastWidth = 0): FileRecord[] {
  const length = Math.max(widthOf(records), leastWidth);
  return records.map((record) => ({ ...record, values: Array.from({ length }, (_, at) => record.values[at] ?? null) }));
}

/** The named sheet, or else the first visible one that has a table, and not just a column of notes. */
async function chooseSheet(workbook: Workbook, path: string, name: string | undefined): Promise<Sheet> {
  const { sheets } = workbook;
  if (name) {
    const named =
      sheets.find((sheet) => sheet.name.toLowerCase() === name.toLowerCase()) ??
      sheets.find((sheet) => isTableOfSheet(name, sheet.name));
    if (named) return named;
    const names = namesOf(sheets).join(', ');
    throw new UserError(`${basename(path)} has no sheet named ${name}. Set Sheet to one of ${names}.`);
  }
  let narrow: Sheet | undefined;
  for (const sheet of sheets.filter(({ isHidden }) => !isHidden)) {
    const sample = await sampleOf(workbook, sheet);
    if (sample.some(({ values }) => values.filter(Boolean).length > 1)) return sheet;
    if (widthOf(sample) > 0) narrow ??= sheet;
  }
  const sheet = narrow ?? sheets[0];
  if (!sheet) throw new UserError(`${basename(path)} has no worksheet.`);
  return sheet;
}

const leftEdgeOf = (records: readonly FileRecord[]): number =>
  Math.min(...records.filter((record) => !hasNoText(record)).map(({ values }) => values.findIndex(Boolean)));

/** The first cell of the table, below any title. */
function suggestRange(sample: readonly FileRecord[]): string {
  const margin = leftEdgeOf(sample);
  const table = findTable(sample.map((record) => ({ ...record, values: record.values.slice(margin) })));
  return table[0] ? `${columnLetters(margin + leftEdgeOf(table))}${table[0].line}` : 'A1';
}

/** A sheet leaves empty rows out. Those between the others are put back. */
async function* withEmptyRows(records: Records, top: number): Records {
  let next = top;
  for await (const batch of records) {
    yield batch.flatMap((record) => {
      const gap = Array.from({ length: record.line - next }, (_, index) => ({
        values: [],
        line: next + index,
        raw: '',
      }));
      next = record.line + 1;
      return [...gap, record];
    });
  }
}

/** Looks for the header elsewhere on the sheet. */
async function diagnose(
  workbook: Workbook,
  sheet: Sheet,
  range: Range,
  { fields }: LaidOutFile,
): Promise<string | undefined> {
  const header = (await sampleOf(workbook, sheet)).find((record) => namesFields(record, fields));
  if (!header) return undefined;
  const left = leftEdgeOf([header]);
  const isInPlace = header.line === range.top && left >= range.left;
  return isInPlace ? undefined : `Its column names start in ${columnLetters(left)}${header.line}. Start Range there.`;
}

/** Keeps the rows from the range's top to its bottom, and reports the others that have text. */
async function* rowsWithin(records: Records, { top, bottom }: Range, onSkipped: (skipped: Skipped) => void): Records {
  for await (const batch of records) {
    const above = batch.filter((record) => record.line < top && !hasNoText(record));
    const below = batch.filter((record) => record.line > bottom && !hasNoText(record));
    onSkipped({ kind: 'leading', rows: above.length, records: above });
    onSkipped({ kind: 'outside', rows: below.length, records: below });
    yield batch.filter(({ line }) => line >= top && line <= bottom);
  }
}

async function bodyOf(workbook: Workbook, file: FileReadRequest, open: ExcelSourceLayout): Promise<Records> {
  const layout = { ...open, header: open.header ?? true };
  const sheet = await chooseSheet(workbook, file.path, layout.sheet);
  const range = rangeOf(layout.range);
  const sample = squared(await sampleOf(workbook, sheet, layout.range));
  const binding = await bindFields(file, layout, sample, () => diagnose(workbook, sheet, range, file));
  const last = columnLetters(range.left + binding.width - 1);
  const fault = `The row has a value to the right of the table. To leave such cells out, end Range with :${last}.`;
  const isTooWide = (record: FileRecord): boolean => range.right === Infinity && extentOf(record) > binding.width;
  const commaColumns = binding.positions.filter((_, at) => file.fields[at]?.properties?.decimalSeparator === ',');
  const { onSkipped } = file;
  const rows = onSkipped
    ? rowsWithin(workbook.rows(sheet, { ...range, top: 1, bottom: Infinity }, commaColumns), range, onSkipped)
    : workbook.rows(sheet, range, commaColumns);
  const check = (record: FileRecord): FileRecord => (isTooWide(record) ? { ...record, fault } : record);
  return tableBody(withEmptyRows(rows, range.top), layout, binding, check, onSkipped);
}

export const excel: FileFormat = {
  outline: (file) =>
    Workbook.use(file.path, async (workbook) => {
      const open = settingsFrom(excelSourceLayout, file.layout);
      const sheet = await chooseSheet(workbook, file.path, open.sheet);
      const range = open.range ?? suggestRange(await sampleOf(workbook, sheet));
      const sample = await sampleOf(workbook, sheet, range);
      const header = open.header ?? hasHeader(sample.filter((record) => !hasNoText(record)));
      const layout = { ...open, sheet: sheet.name, range, header };
      const columns = tableColumns(file, layout, squared(sample, header ? 0 : file.fields.length));
      const doubt = await misreadingOf(file, columns, () => diagnose(workbook, sheet, rangeOf(range), file));
      return { columns, properties: suggested(open, layout), ...doubt };
    }),
  read: (request) =>
    Workbook.use(request.path, async (workbook) =>
      stageRecords(request, await bodyOf(workbook, request, settingsFrom(excelSourceLayout, request.layout))),
    ),
  kindsWritten: () => ['a workbook or another zip archive'],
  write: writeExcel,
};
