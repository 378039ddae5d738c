import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Preparsed } from '@millrace/shared/plan';
import { carrierOf, plainFormOf } from '../../engine/scalars/index.ts';
import { quotePath, quoteText } from '../../engine/sql.ts';
import { messageOf } from '../../user-error.ts';
import type { FileReadRequest } from '../file-format.ts';
import { type RareRows, watchRareRows } from '../rare-rows.ts';
import { selectFields } from '../records.ts';
import type { Binding } from '../table.ts';
import { anyLineEnd, isUtf8, readHead, readText } from '../text.ts';
import { countEmptyLines } from './empty-lines.ts';
import { isCsv } from './flat-records.ts';
import type { FlatLayout } from './layout.ts';
import { canProve, provePlain } from './prove-plain.ts';

/** Half of DuckDB's default, which leaves a core idle for less time at the file's end. */
const bufferSize = 16_000_000;

interface Csv {
  /** In UTF-8. */
  readonly path: string;
  readonly layout: FlatLayout;
  readonly binding: Binding;
  /** The lines before the first record. */
  readonly skip: number;
  /** Present if blank rows are skipped. */
  readonly blanks?: RareRows;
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

/** The preparsed field, if there is one, at each of the file's positions. */
function inFileOrder({ width, positions }: Binding, preparsed: readonly Preparsed[]): (Preparsed | undefined)[] {
  const byPosition = new Map(preparsed.map((each) => [positions[each.field], each]));
  return Array.from({ length: width }, (_, position) => byPosition.get(position));
}

function sourceOf({ path, layout, binding, skip }: Csv, preparsed: readonly Preparsed[] = []): string {
  const parsed = inFileOrder(binding, preparsed);
  const types = parsed.map((each, position) => `c${position}: '${each ? carrierOf(each.type) : 'VARCHAR'}'`);
  const qualifier = quoteText(layout.qualifier);
  return `read_csv(${quotePath(path)}, columns = {${types.join(', ')}}, auto_detect = false, strict_mode = true,
    header = false, skip = ${skip}, delim = ${quoteText(layout.delimiter)}, quote = ${qualifier}, escape = ${qualifier},
    allow_quoted_nulls = false, compression = 'none', hive_partitioning = false, buffer_size = ${bufferSize})`;
}

const isBlank = ({ width }: Binding): string =>
  Array.from({ length: width }, (_, position) => `c${position} IS NULL`).join(' AND ');

function selectRecords(csv: Csv, preparsed: readonly Preparsed[] = []): string {
  const { binding, blanks } = csv;
  const [parsed, source] = [inFileOrder(binding, preparsed), sourceOf(csv, preparsed)];
  return selectFields(
    binding.positions.map((position) => (parsed[position] ? 'CAST(NULL AS VARCHAR)' : `c${position}`)),
    blanks ? `${source} WHERE CASE WHEN ${isBlank(binding)} THEN NOT ${blanks.seen} ELSE true END` : source,
    preparsed.map(({ field }) => `c${binding.positions[field]} AS p${field}`),
  );
}

const isAccepted = (staging: Promise<void>): Promise<boolean> =>
  staging.then(
    () => true,
    (error: unknown) => {
      if (/\bCSV\b/.test(messageOf(error))) return false;
      throw error;
    },
  );

/** Undefined where DuckDB did not take the file. */
type Staged = { readonly emptyLines: number } | undefined;

/** DuckDB parses fastest as it reads, but takes `1.5` for an integer. So the file's spelling is checked meanwhile. */
async function stageParsed({ stage, preparsed = [] }: FileReadRequest, csv: Csv): Promise<Staged> {
  const forms = inFileOrder(csv.binding, preparsed).map((each) => each && plainFormOf(each.type));
  const shape = { ...csv.layout, skip: csv.skip, forms };
  if (!canProve(shape)) return undefined;
  const abandoning = new AbortController();
  const counting = provePlain(csv.path, shape, abandoning.signal);
  const proof = counting.then(() => {});
  const staging = stage(selectRecords(csv, preparsed), { proof }).finally(() => abandoning.abort());
  await Promise.allSettled([proof, staging]);
  return (await isAccepted(staging)) ? { emptyLines: await counting } : undefined;
}

async function stageAsText({ stage, onSkipped }: FileReadRequest, csv: Csv): Promise<Staged> {
  const counting = onSkipped ? countEmptyLines(csv.path, { ...csv.layout, skip: csv.skip }) : 0;
  const staging = stage(selectRecords(csv));
  await Promise.allSettled([counting, staging]);
  return (await isAccepted(staging)) ? { emptyLines: await counting } : undefined;
}

/** Stages the file through DuckDB's own reader, and says whether that took it. */
export async function stageDirectly(request: FileReadRequest, layout: FlatLayout, binding: Binding): Promise<boolean> {
  if (!suitsDuckDb(request, layout, binding) || !(await canSkipPreamble(request.path, layout, binding))) return false;
  const path = await asUtf8(request, layout.encoding);
  const blanks = layout.skipBlankRows ? await watchRareRows(request.workbench) : undefined;
  const csv = { path, layout, binding, blanks, skip: binding.header?.line ?? layout.skipRows };
  const staged = (await stageParsed(request, csv)) ?? (await stageAsText(request, csv));
  if (staged && request.onSkipped) {
    const nullRows = (await blanks?.count(`FROM ${sourceOf(csv)} WHERE ${isBlank(binding)}`)) ?? 0;
    request.onSkipped({ kind: 'blank', rows: nullRows + staged.emptyLines });
  }
  return staged !== undefined;
}
