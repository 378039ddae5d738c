import type { Value } from '@millrace/shared/types';
import type { Row } from './row-stream.ts';

/** Besides the usual cases: PostgreSQL takes a bare `\.` for the end of the data, and readers drop a leading BOM. */
const needsQuotes = /^$|[",\r\n]|^\\\.$|^\uFEFF/;

function formatField(value: Value): string {
  if (value === null) return '';
  return needsQuotes.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
}

/** Rows in the CSV of `RowStream`. A row whose only value is NULL is an empty line. */
export function formatCsv(rows: readonly Row[]): Uint8Array {
  let text = '';
  for (const row of rows) text += `${row.map(formatField).join(',')}\n`;
  return Buffer.from(text);
}

const [quote, comma, lineFeed] = [0x22, 0x2c, 0x0a];

/** The rows that `text` holds in full, and the start of an unfinished one. */
function takeRows(text: string): { rows: Row[]; rest: string } {
  const rows: Row[] = [];
  let row: Value[] = [];
  let [rowStart, fieldStart] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text.charCodeAt(at);
    if (character === quote) {
      at = text.indexOf('"', at + 1);
      if (at < 0) break;
    } else if (character === comma || character === lineFeed) {
      if (at === fieldStart) row.push(null);
      else if (text.charCodeAt(fieldStart) !== quote) row.push(text.slice(fieldStart, at));
      else row.push(text.slice(fieldStart + 1, at - 1).replaceAll('""', '"'));
      fieldStart = at + 1;
      if (character === lineFeed) {
        rows.push(row);
        row = [];
        rowStart = fieldStart;
      }
    }
  }
  return { rows, rest: text.slice(rowStart) };
}

/** Reads the CSV of `RowStream`, wherever its chunks are cut. It is no parser for users' files. */
export async function* parseCsv(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Row[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  let pending = '';
  let scanned = 0;
  for await (const chunk of chunks) {
    pending += decoder.decode(chunk, { stream: true });
    // An unfinished row is scanned again only once it has doubled, which keeps a huge value linear.
    if (pending.length < 2 * scanned) continue;
    const { rows, rest } = takeRows(pending);
    [pending, scanned] = [rest, rest.length];
    if (rows.length > 0) yield rows;
  }
  const { rows, rest } = takeRows(pending + decoder.decode());
  if (rest !== '') throw new Error('A stream of rows ended in the middle of a row.');
  if (rows.length > 0) yield rows;
}
