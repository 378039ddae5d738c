import { createWriteStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { quotePath, quoteText } from '../../engine/sql.ts';
import { messageOf, UserError } from '../../user-error.ts';
import type { FileReadRequest, LaidOutFile } from '../file-format.ts';
import { type FileRecord, firstRecords, nameKey, type Records, selectFields, stageRecords } from '../records.ts';
import { type Binding, bindFields, extentOf, namesFields, sampleSize, tableBody } from '../table.ts';
import { anyLineEnd, isUtf8, readHead, readText, wrongEncoding } from '../text.ts';
import { flatRecords, isCsv } from './flat-records.ts';
import type { FlatLayout } from './layout.ts';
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

async function* withoutEmptyLines(records: Records): Records {
  for await (const batch of records) yield batch.filter(({ raw }) => raw !== '');
}

function bodyOf(file: LaidOutFile, layout: FlatLayout, binding: Binding): Records {
  // An empty line can be a row only in a file of one column.
  const records = binding.width > 1 ? withoutEmptyLines(flatRecords(file, layout)) : flatRecords(file, layout);
  return tableBody(records, layout, binding, (record) => checkWidth(record, binding.width, layout));
}

/** DuckDB may skip too many lines, and say nothing, when they differ in their ends or a title has a quote. */
async function canSkipPreamble(path: string, layout: FlatLayout, { header }: Binding): Promise<boolean> {
  const head = await readHead(path, layout.encoding);
  const count = header?.line ?? layout.skipRows;
  const ends = [...head.matchAll(anyLineEnd)].slice(0, count + 1);
  const titles = head.slice(0, ends[layout.skipRows - 1]?.index ?? 0);
  return (
    ends.length > count &&
    ends.every(([end]) => end === ends[0]?.[0]) &&
    (layout.qualifier === '' || !titles.includes(layout.qualifier)) &&
    !header?.fault &&
    !header?.raw.match(anyLineEnd)
  );
}

const suitsDuckDb = (request: FileReadRequest, layout: FlatLayout, { width }: Binding): boolean =>
  isCsv(request, layout) &&
  !request.needsRaw &&
  request.limit === undefined &&
  !layout.trimSpaces &&
  !layout.surplusInLastColumn &&
  layout.footerRows === 0 &&
  layout.rowDelimiter === '' &&
  width > 1 &&
  /^[!-~\t]$/.test(layout.delimiter) &&
  /^["']?$/.test(layout.qualifier);

async function asUtf8({ path, workbench }: FileReadRequest, encoding: string): Promise<string> {
  if (isUtf8(encoding)) return path;
  const copy = workbench.tempFile('csv');
  await pipeline(readText(path, encoding), createWriteStream(copy));
  return copy;
}

async function strictSelect(request: FileReadRequest, layout: FlatLayout, binding: Binding): Promise<string> {
  const columns = Array.from({ length: binding.width }, (_, index) => `c${index}`);
  const values = binding.positions.map((position) => `c${position}`);
  const qualifier = quoteText(layout.qualifier);
  const source = `read_csv(${quotePath(await asUtf8(request, layout.encoding))},
    columns = {${columns.map((column) => `${column}: 'VARCHAR'`).join(', ')}}, auto_detect = false, strict_mode = true,
    header = false, skip = ${binding.header?.line ?? layout.skipRows}, delim = ${quoteText(layout.delimiter)},
    quote = ${qualifier}, escape = ${qualifier}, allow_quoted_nulls = false, compression = 'none', hive_partitioning = false)`;
  const hasValue = columns.map((column) => `${column} IS NOT NULL`).join(' OR ');
  return selectFields(values, layout.skipBlankRows ? `${source} WHERE ${hasValue}` : source);
}

/** DuckDB reads a regular file inside the engine's own statement. Whatever it refuses is parsed record by record. */
export async function readFlat(request: FileReadRequest, layout: FlatLayout): Promise<void> {
  const binding = await bind(request, layout);
  if (suitsDuckDb(request, layout, binding) && (await canSkipPreamble(request.path, layout, binding))) {
    const select = await strictSelect(request, layout, binding);
    try {
      return await request.stage(select);
    } catch (error) {
      if (!/\bCSV\b/.test(messageOf(error))) throw error;
    }
  }
  await stageRecords(request, bodyOf(request, layout, binding));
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
