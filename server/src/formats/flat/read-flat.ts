import { basename } from 'node:path';
import { UserError } from '../../user-error.ts';
import type { FileReadRequest, LaidOutFile } from '../file-format.ts';
import { type FileRecord, firstRecords, nameKey, type Records, stageRecords } from '../records.ts';
import { type Binding, bindFields, extentOf, hasNoText, namesFields, sampleSize, tableBody } from '../table.ts';
import { readHead, wrongEncoding } from '../text.ts';
import { cutRecords, flatRecords, isCsv } from './flat-records.ts';
import type { FlatLayout } from './layout.ts';
import { stageDirectly } from './read-directly.ts';
import { delimiterNames, trySample } from './suggest-layout.ts';

/** UTF-16 without a byte-order mark is valid UTF-8, so the decoder lets it through, with a NUL beside each letter. */
export async function checkEncoding(path: string, encoding: string): Promise<void> {
  if (/^(.\0){2}|^(\0.){2}/s.test(await readHead(path, encoding))) throw wrongEncoding(path, encoding);
}

/** Looks for the header under other settings, to say which one is wrong. */
export async function diagnose(file: LaidOutFile, layout: FlatLayout): Promise<string | undefined> {
  for (const [delimiter, name] of [[layout.delimiter, ''] as const, ...Object.entries(delimiterNames)]) {
    const sample = await trySample(flatRecords(file, { ...layout, delimiter, skipRows: 0, trimSpaces: true }));
    const header = sample.find((record) => namesFields(record, file.fields));
    if (header && name) return `Its values are separated by ${name}. Change Delimiter, or save the file as before.`;
    if (header && header.line - 1 !== layout.skipRows) {
      return `Its column names are on line ${header.line}. Set Rows to skip to ${header.line - 1}.`;
    }
    if (header) return 'It has spaces around its delimiters. Turn on Trim spaces.';
  }
  return undefined;
}

/** Columns that are cut by the snapshot's own widths or delimiters cannot move, and a name may be cut short. */
function checkNamesInPlace({ path, fields }: LaidOutFile, header: FileRecord): void {
  fields.forEach(({ name }, index) => {
    const found = header.values[index]?.trim() ?? '';
    if (nameKey(name).startsWith(nameKey(found))) return;
    throw new UserError(
      `${basename(path)} has "${found}" in its header, where ${name} should be. Check the columns' widths and Rows to skip, or match columns by position.`,
    );
  });
}

async function bind(file: LaidOutFile, layout: FlatLayout): Promise<Binding> {
  const byName = layout.matchColumnsBy === 'name';
  const rules = isCsv(file, layout) ? layout : { ...layout, matchColumnsBy: 'position' as const };
  await checkEncoding(file.path, layout.encoding);
  const sample = await firstRecords(flatRecords(file, layout), sampleSize);
  const binding = await bindFields(file, rules, sample, () => diagnose(file, layout));
  const { header, width } = binding;
  if (!header || !byName) return binding;
  if (rules !== layout) checkNamesInPlace(file, header);
  else if (!layout.trimSpaces && width > 1 && header.values.slice(1, width).every((name) => name?.startsWith(' '))) {
    throw new UserError(
      `${basename(file.path)} has a space after each delimiter. Turn on Trim spaces, or match columns by position to keep them.`,
    );
  }
  return binding;
}

function checkWidth(record: FileRecord, width: number, layout: FlatLayout): FileRecord {
  const { values } = record;
  const isShort = values.length < width && !layout.padShortRows;
  if (!isShort && (values.length <= width || extentOf(record) <= width)) return record;
  if (!isShort && layout.surplusInLastColumn) {
    return { ...record, values: [...values.slice(0, width - 1), values.slice(width - 1).join(layout.delimiter)] };
  }
  const wayOut = isShort
    ? 'Mend it, turn on Pad short rows or, for a footer, set Rows to skip at the end.'
    : 'A value that holds the delimiter must be quoted.';
  const found = values.length === 1 ? '1 value' : `${values.length} values`;
  return { ...record, fault: `The row has ${found} instead of ${width}. ${wayOut}` };
}

function bodyOf(
  file: LaidOutFile,
  layout: FlatLayout,
  binding: Binding,
  onSkipped?: FileReadRequest['onSkipped'],
): Records {
  // An empty line can be a row only in a file of one column.
  const rules = { ...layout, skipsEmptyLines: binding.width > 1 };
  const check = (record: FileRecord): FileRecord => checkWidth(record, binding.width, layout);
  return tableBody(flatRecords(file, layout), rules, binding, check, onSkipped);
}

async function reportLeadingRows({ path, onSkipped }: FileReadRequest, layout: FlatLayout): Promise<void> {
  if (!onSkipped || layout.skipRows === 0) return;
  const lines = cutRecords(path, { ...layout, skipRows: 0 }, (line) => ({ values: [line] }));
  const records = await firstRecords(lines, layout.skipRows);
  onSkipped({ kind: 'leading', rows: records.length, records: records.filter((record) => !hasNoText(record)) });
}

/** DuckDB reads a regular file inside the engine's own statement. Whatever it refuses is parsed record by record. */
export async function readFlat(request: FileReadRequest, layout: FlatLayout): Promise<void> {
  const binding = await bind(request, layout);
  await reportLeadingRows(request, layout);
  if (await stageDirectly(request, layout, binding)) return;
  await stageRecords(request, bodyOf(request, layout, binding, request.onSkipped));
}

export async function lineOfRecord(file: LaidOutFile, layout: FlatLayout, record: number): Promise<number> {
  let index = record;
  for await (const batch of bodyOf(file, layout, await bind(file, layout))) {
    const found = batch[index];
    if (found) return found.line;
    index -= batch.length;
  }
  throw new UserError(`${basename(file.path)} changed while it was being read. Run the flow again.`);
}
