import { basename } from 'node:path';
import { type FlatFileDestinationLayout, flatFileDestinationLayout } from '@millrace/shared/components/files';
import { namesOf } from '@millrace/shared/document';
import { unboundedText } from '@millrace/shared/types';
import iconv from 'iconv-lite';
import { quoteName, quoteText } from '../../engine/sql.ts';
import { UserError } from '../../user-error.ts';
import type { FileWriteRequest } from '../file-format.ts';
import { fieldName, nameKey } from '../records.ts';
import { settingsFrom } from '../settings.ts';
import { anyLineEnd, isUtf8, readHead, unknownEncoding } from '../text.ts';
import { copyToFile, linesOf, sizeOf, tailOf, writeText } from '../write-text.ts';
import { isUnqualified, rowEndIn, selectLines, spelled } from './flat-line.ts';
import { guarded, mayNeedGuard, withGuardedText } from './guard-formulas.ts';
import { delimitersOf, widthsOf } from './layout.ts';

type Layout = FlatFileDestinationLayout;

/** Whether DuckDB's own CSV is exactly what the layout asks for, so that it can write the file in one step. */
const isPlainCsv = ({ fields }: FileWriteRequest, layout: Layout): boolean =>
  layout.format === 'delimited' &&
  /^[,;|\t]$/.test(layout.delimiter) &&
  delimitersOf(fields, layout.delimiter).every((own) => own === layout.delimiter) &&
  layout.qualifier === '"' &&
  !fields.some(isUnqualified) &&
  /^\r?\n$/.test(layout.rowDelimiter) &&
  isUtf8(layout.encoding) &&
  layout.escapeText &&
  !(layout.append || layout.byteOrderMark || layout.qualifyAll || layout.title) &&
  !(layout.guardFormulas && namesOf(fields).some(mayNeedGuard)) &&
  new Set(['', ...namesOf(fields).map(nameKey)]).size > fields.length;

function copyPlainCsv(request: FileWriteRequest, layout: Layout): Promise<void> {
  const columns = request.fields.map((field, index) => `${spelled(field, index, layout)} AS ${quoteName(field.name)}`);
  const options = `FORMAT csv, COMPRESSION 'none', HEADER ${layout.header}, DELIMITER ${quoteText(layout.delimiter)},
    NEW_LINE ${quoteText(layout.rowDelimiter)}`;
  return copyToFile(request, `SELECT ${columns.join(', ')} FROM (${request.select}\n)`, options);
}

/** The column names, laid out like any other row. In a fixed width, they are cut to fit. */
async function headerOf({ fields, workbench }: FileWriteRequest, layout: Layout): Promise<string> {
  const widths = layout.format === 'delimited' ? [] : widthsOf(fields, layout.format);
  const names = fields.map(({ name }, index) => {
    const fitting = [...name].slice(0, widths[index]).join('');
    return `${guarded(quoteText(fitting), layout)} AS ${fieldName(index)}`;
  });
  const labels = fields.map(({ name, properties }, index) => {
    const width = widths[index] ?? Infinity;
    return { name, type: unboundedText, properties: { ...properties, ...(width < Infinity && { width }) } };
  });
  const [row] = await workbench.query(selectLines(`SELECT ${names.join(', ')}`, labels, layout));
  return row?.[0] ?? '';
}

function encode(text: string, path: string, encoding: string): Buffer {
  const bytes = iconv.encode(text, encoding);
  const decode = (encoded: Buffer): string => iconv.decode(encoded, encoding, { stripBOM: false });
  if (isUtf8(encoding) || decode(bytes) === text) return bytes;
  const lost = [...text].find((character) => decode(iconv.encode(character, encoding)) !== character);
  throw new UserError(`${basename(path)} cannot hold "${lost}" in ${encoding}. Set Encoding to utf-8.`);
}

/** Rows are added only under the same header, and start on a line of their own. */
async function jointWith({ path }: FileWriteRequest, layout: Layout, header: string): Promise<string> {
  const lines = (text: string): string => `\n${text.replace(anyLineEnd, '\n').toLowerCase()}`;
  const bare = (text: string): string => lines(text).replaceAll(layout.qualifier, '');
  const rowEnd = rowEndIn(layout);
  if (layout.header && !bare((await readHead(path, layout.encoding)) + rowEnd).includes(bare(header + rowEnd))) {
    throw new UserError(
      `${basename(path)} does not have the header ${header}, so appended rows would not line up. Write to another file, or turn off Append.`,
    );
  }
  const tail = iconv.decode(await tailOf(path, 64), layout.encoding);
  return lines(tail).endsWith(lines(rowEnd).slice(1)) ? '' : rowEnd;
}

function preambleOf(layout: Layout, header: string): string {
  const mark = layout.byteOrderMark && /^utf/i.test(layout.encoding) ? '\ufeff' : '';
  const title = layout.title.split(anyLineEnd);
  if (title.at(-1) === '') title.pop();
  return mark + [...title, ...(layout.header ? [header] : [])].map((line) => line + rowEndIn(layout)).join('');
}

async function writeLines(request: FileWriteRequest, layout: Layout): Promise<void> {
  const { path, fields, select } = request;
  const { encoding } = layout;
  if (!iconv.encodingExists(encoding)) throw unknownEncoding(encoding);

  const header = layout.header ? await headerOf(request, layout) : '';
  const appends = layout.append && (await sizeOf(path)) > 0;
  const opening = appends ? await jointWith(request, layout, header) : preambleOf(layout, header);
  const rowEnd = rowEndIn(layout);
  async function* content(): AsyncGenerator<Buffer> {
    yield encode(opening, path, encoding);
    for await (const lines of linesOf(request, selectLines(select, fields, layout))) {
      yield encode(lines.map((line) => line + rowEnd).join(''), path, encoding);
    }
  }
  await writeText(request, appends, content());
}

export function writeFlat(request: FileWriteRequest): Promise<void> {
  const given = settingsFrom(flatFileDestinationLayout, request.layout);
  // Under the name that has no byte order, iconv-lite would put a mark before each batch.
  const layout = { ...given, encoding: given.encoding.replace(/^utf-?16$/i, 'utf-16le') };
  const write = isPlainCsv(request, layout) ? copyPlainCsv : writeLines;
  return withGuardedText(request, layout, (safe) => write(safe, layout));
}
