import type { LaidOutFile } from '../file-format.ts';
import type { Records } from '../records.ts';
import { readText, splitLines } from '../text.ts';
import { type Cutter, cutByDelimiters, cutByWidths } from './cut-lines.ts';
import { delimitersOf, type FlatLayout, rowEndOf, widthsOf } from './layout.ts';
import { parseDelimited } from './parse-delimited.ts';

type FlatFile = Omit<LaidOutFile, 'layout'>;

/** Whether one delimiter divides all of the columns, as in CSV. */
export const isCsv = ({ fields }: FlatFile, { format, delimiter }: FlatLayout): boolean =>
  format === 'delimited' && delimitersOf(fields, delimiter).every((own) => own === delimiter);

async function* linesOf(path: string, layout: FlatLayout, rowEnd: RegExp): AsyncGenerator<string[]> {
  let toSkip = layout.skipRows;
  for await (const lines of splitLines(readText(path, layout.encoding), rowEnd)) {
    yield lines.slice(toSkip);
    toSkip = Math.max(0, toSkip - lines.length);
  }
}

async function* textOf(path: string, layout: FlatLayout): AsyncGenerator<string> {
  if (layout.skipRows === 0) yield* readText(path, layout.encoding);
  else for await (const lines of linesOf(path, layout, rowEndOf(layout))) yield lines.join('');
}

/** Divides the first piece further, so that taking a sample parses little more than the sample. */
async function* startingSmall(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let isFirst = true;
  for await (const piece of pieces) {
    yield* isFirst ? (piece.match(/.{1,8192}/gsu) ?? []) : [piece];
    isFirst = false;
  }
}

/** A record for each line below the skipped ones. With a `rowLength`, lines have no ending. */
export async function* cutRecords(path: string, layout: FlatLayout, cut: Cutter, rowLength?: number): Records {
  const rowEnd = rowLength ? new RegExp(`.{${rowLength}}`, 'gsu') : rowEndOf(layout);
  let line = layout.skipRows;
  for await (const lines of linesOf(path, layout, rowEnd)) {
    yield lines.map((text) => {
      const raw = rowLength ? text : text.replace(rowEnd, '');
      return { ...cut(raw), raw, line: ++line };
    });
  }
}

/** Every record below the skipped rows, the header included. */
export function flatRecords(file: FlatFile, layout: FlatLayout): Records {
  const { path, fields } = file;
  if (isCsv(file, layout))
    return parseDelimited(path, startingSmall(textOf(path, layout)), layout, layout.skipRows + 1);
  if (layout.format === 'delimited') {
    return cutRecords(path, layout, cutByDelimiters(delimitersOf(fields, layout.delimiter), layout));
  }
  const widths = widthsOf(fields, layout.format);
  if (layout.format === 'raggedRight' || layout.hasRowDelimiter) {
    return cutRecords(path, layout, cutByWidths(widths, layout));
  }
  const rowLength = widths.reduce((sum, width) => sum + width, 0);
  return cutRecords(path, layout, cutByWidths(widths, layout), rowLength);
}
