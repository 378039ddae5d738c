import { setImmediate } from 'node:timers/promises';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { familyOf, type Value } from '@millrace/shared/types';
import type { Database } from 'libsql';
import type { Row } from '../../rows/row-stream.ts';
import { UserError } from '../../user-error.ts';
import { locateColumns, withChosenType } from '../columns.ts';
import type { ReadRequest } from '../connector.ts';
import { doubleQuoted as quote, withSourceSql } from '../sql.ts';
import { describe } from './describe.ts';
import { singleQuery } from './statements.ts';
import { canonicalNumber, canonicalText, type Stored, writerFor } from './values.ts';

const rowsPerBatch = 5000;

/** libsql ends the process on text that is not UTF-8. So all but plain ASCII is fetched as bytes, and bytes as hex. */
function fetchSql(column: string, { type }: DescribedColumn): string {
  if (familyOf(type) === 'binary') return `iif(${column} IS NULL, NULL, hex(${column}))`;
  const isPlain = `length(${column}) = octet_length(${column}) AND ${column} NOT GLOB '*[^ -~]*'`;
  const text = `iif(${isPlain}, ${column}, CAST(${column} AS BLOB))`;
  return `CASE typeof(${column}) WHEN 'text' THEN ${text} WHEN 'blob' THEN hex(${column}) ELSE ${column} END`;
}

function readerFor({ name, type }: DescribedColumn, encoding: string): (fetched: Stored) => Value {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  const [fromNumber, fromText] = [canonicalNumber(type), canonicalText(type)];
  return (fetched) => {
    if (fetched === null) return null;
    if (typeof fetched === 'string') return fromText(fetched);
    if (typeof fetched !== 'object') return fromNumber(fetched);
    try {
      return fromText(decoder.decode(fetched));
    } catch {
      throw new UserError(`The column ${name} holds text that is not ${encoding}. Mend it, or read hex(${name}).`);
    }
  };
}

/** An unfinished query holds its lock on the file, and libsql can end one only by running it into an interrupt. */
function abandon(database: Database, rows: Iterator<unknown>): void {
  (database as Database & { interrupt(): void }).interrupt();
  try {
    while (!rows.next().done);
  } catch {
    // The interrupt itself.
  }
}

export async function* readBatches(database: Database, request: ReadRequest): AsyncIterable<Row[]> {
  const { subject, limit = -1 } = request;
  const present = describe(database, subject);
  const [{ encoding }] = database.prepare('PRAGMA encoding').all() as [{ encoding: string }];
  const fields = locateColumns(request.columns, present, subject).map(({ designed, current, index }) => {
    const column = withChosenType(current, designed);
    return { sql: fetchSql(`c${index}`, column), read: readerFor(column, encoding) };
  });
  const source = subject.kind === 'table' ? `SELECT * FROM ${quote.table(subject.table)}` : singleQuery(subject.sql);
  const select = withSourceSql(
    source,
    present.length,
    fields.map(({ sql }) => sql),
  );
  const parameters = request.parameters.map(({ type, value }) => writerFor({ type })(value));
  const rows = database.prepare(`${select} LIMIT ${limit}`).raw().safeIntegers().iterate(parameters);

  // False while SQLite has the turn: a query that has failed or ended would start again if it were stepped.
  let isUnderWay = false;
  try {
    let batch: Row[] = [];
    for (let next = rows.next(); !next.done; next = rows.next()) {
      isUnderWay = true;
      const fetched = next.value as Stored[];
      if (batch.push(fields.map(({ read }, index) => read(fetched[index] ?? null))) === rowsPerBatch) {
        yield batch;
        batch = [];
        await setImmediate();
      }
      isUnderWay = false;
    }
    if (batch.length > 0) yield batch;
  } finally {
    if (isUnderWay) abandon(database, rows);
  }
}
