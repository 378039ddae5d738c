import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { RowStream } from '../rows/row-stream.ts';
import { quotePath, quoteText } from './sql.ts';

const quote = 0x22;
const lineFeed = 0x0a;
const defaultLineLimit = 2_000_000;

/** What DuckDB must be told about a CSV stream before it can read it. */
class CsvShape {
  longestRecord = 0;
  hasQuotedLineBreak = false;
  #quoted = false;
  #recordLength = 0;

  scan(bytes: Uint8Array): void {
    let quoted = this.#quoted;
    let start = -this.#recordLength;
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index];
      if (byte === quote) quoted = !quoted;
      else if (byte !== lineFeed) continue;
      else if (quoted) this.hasQuotedLineBreak = true;
      else {
        this.longestRecord = Math.max(this.longestRecord, index - start);
        start = index;
      }
    }
    this.#quoted = quoted;
    this.#recordLength = bytes.length - start;
  }
}

/** Writes the rows to a file, and gives a SELECT that reads them back. */
export async function spoolRows(
  rows: RowStream,
  columnNames: readonly string[],
  path: string,
  signal: AbortSignal,
): Promise<string> {
  const shape = new CsvShape();
  await pipeline(
    async function* () {
      // Without a header, a first value that starts with U+FEFF would lose it as a byte-order mark.
      yield `${columnNames.map(() => 'c').join(',')}\n`;
      for await (const bytes of rows.csv()) {
        shape.scan(bytes);
        yield bytes;
      }
    },
    createWriteStream(path),
    { signal },
  );

  const columns = columnNames.map((name) => `${quoteText(name)}: 'VARCHAR'`).join(', ');
  const lineLimit = shape.longestRecord + 2;
  const sizes = lineLimit > defaultLineLimit ? `, max_line_size = ${lineLimit}, buffer_size = ${2 * lineLimit}` : '';
  // Threads guess where a record starts, and a quoted line break can mislead them.
  return `SELECT * FROM read_csv(${quotePath(path)}, columns = {${columns}}, auto_detect = false, header = true,
    delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,
    parallel = ${!shape.hasQuotedLineBreak}${sizes})`;
}
