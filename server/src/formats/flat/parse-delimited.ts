import { basename } from 'node:path';
import { finished } from 'node:stream/promises';
import type { Value } from '@millrace/shared/types';
import { type Options, Parser } from 'csv-parse';
import { CsvError, parse } from 'csv-parse/sync';
import { UserError } from '../../user-error.ts';
import type { FileRecord, Records } from '../records.ts';
import { type FlatLayout, rowEndOf } from './layout.ts';

/** Collects each record with the offset of its end. csv-parse's own `raw` and `info` lose bytes and halve its speed. */
class OffsetParser extends Parser {
  readonly parsed: { fields: string[]; end: number }[] = [];

  override push(fields: string[] | null): boolean {
    if (fields === null) return super.push(null);
    this.parsed.push({ fields, end: this.info.bytes });
    return true;
  }
}

const optionsOf = ({ delimiter, qualifier, rowDelimiter, trimSpaces }: FlatLayout): Options => ({
  delimiter,
  quote: qualifier || null,
  escape: qualifier || null,
  record_delimiter: rowDelimiter || ['\r\n', '\n', '\r'],
  trim: trimSpaces,
  relax_column_count: true,
  relax_quotes: true,
});

/** An empty field is NULL unless it is qualified. Asking csv-parse which it was is slow, so only doubts go to it. */
function valuesOf(fields: string[], raw: string, layout: FlatLayout): Value[] {
  const { qualifier, delimiter } = layout;
  if (fields.length === 1 && raw.trim() === '') return [null];
  if (!fields.includes('')) return fields;
  if (qualifier === '' || !raw.includes(qualifier + qualifier)) return fields.map((field) => field || null);
  if (!layout.trimSpaces && !(delimiter + raw + delimiter).includes(delimiter + delimiter)) return fields;
  const cast: Options['cast'] = (field, { quoting }) => (quoting ? field : field || null);
  return parse(raw, { ...optionsOf(layout), cast })[0] ?? fields;
}

/** With `relax_quotes`, which lets `6" nail` through, a value whose qualifier closes too soon keeps its qualifiers. */
function strayQualifier(fields: readonly string[], raw: string, qualifier: string): string | undefined {
  const isStray = (field: string): boolean =>
    field.startsWith(qualifier) && !raw.includes(qualifier + field.replaceAll(qualifier, () => qualifier + qualifier));
  return qualifier !== '' && fields.some(isStray)
    ? `A value has a stray ${qualifier}. Double it in the file, or set Text qualifier to None.`
    : undefined;
}

/** The records of delimited text that starts on `firstLine` of its file. */
export async function* parseDelimited(
  path: string,
  pieces: AsyncIterable<string> | Iterable<string>,
  layout: FlatLayout,
  firstLine: number,
): Records {
  const parser = new OffsetParser(optionsOf(layout)).resume();
  const outcome = finished(parser).catch((error: unknown) => error);
  const rowEnd = rowEndOf(layout);
  const finalRowEnd = new RegExp(`(?:${rowEnd.source})$`);
  let [unread, offset, line] = [[] as Buffer[], 0, firstLine];

  function takeRecords(): FileRecord[] {
    if (parser.parsed.length === 0) return [];
    const [bytes, base] = [Buffer.concat(unread), offset];
    const records = parser.parsed.splice(0).map(({ fields, end }) => {
      const raw = bytes.toString('utf8', offset - base, end - base).replace(finalRowEnd, '');
      const fault = strayQualifier(fields, raw, layout.qualifier);
      const record = { values: valuesOf(fields, raw, layout), line, raw, fault };
      line += 1 + (raw.match(rowEnd)?.length ?? 0);
      offset = end;
      return record;
    });
    unread = [bytes.subarray(offset - base)];
    return records;
  }

  for await (const piece of pieces) {
    const bytes = Buffer.from(piece);
    unread.push(bytes);
    const error = await new Promise((resolve) => parser.write(bytes, resolve));
    yield takeRecords();
    if (error) break;
  }
  parser.end();
  const error = await outcome;
  yield takeRecords();
  if (error instanceof CsvError) {
    throw new UserError(
      `${basename(path)}, line ${line}: a value that starts with ${layout.qualifier} does not end with it. Mend the line, or set Text qualifier to None.`,
    );
  }
  if (error) throw error;
}
