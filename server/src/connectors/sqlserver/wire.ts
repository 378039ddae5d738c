import { createRequire } from 'node:module';
import { familyOf, type TypedValue, type Value } from '@millrace/shared/types';
import { type Connection, Request, TYPES } from 'tedious';
import type { Row } from '../../rows/row-stream.ts';
import type { ResultSet } from '../connector.ts';
import { canonicalText, plainText } from './decode.ts';
import { bindMarkers } from './sql-text.ts';

interface ValueParser {
  readValue(
    buffer: Buffer,
    offset: number,
    metadata: { type: { name: string }; scale?: number },
    options: unknown,
  ): { value: unknown; offset: number };
}

// tedious has no hook that comes before its lossy decoding, and a procedure's results cannot be wrapped in casts.
// So its reader is wrapped instead. That is why its version is pinned; wire.test.ts fails if the seam moves.
const valueParser: ValueParser = createRequire(import.meta.url)('tedious/lib/value-parser.js');
const { readValue } = valueParser;
valueParser.readValue = (buffer, offset, metadata, options) => {
  const result = readValue(buffer, offset, metadata, options);
  const type = { name: metadata.type.name, scale: metadata.scale };
  result.value = canonicalText(type, buffer.subarray(offset, result.offset), result.value);
  return result;
};

export interface Statement {
  readonly sql: string;
  /** One for each `?`. */
  readonly parameters?: readonly TypedValue[];
}

interface Listener {
  /** Unless set, only the first result set is reported. Later ones are read and let go. */
  readonly hearsAll?: boolean;
  onColumns(names: string[]): void;
  onRow(row: Row): void;
}

function start(
  connection: Connection,
  statement: Statement,
  listener?: Listener,
): { request: Request; done: Promise<void> } {
  const { parameters = [] } = statement;
  const { sql, names } = parameters.length > 0 ? bindMarkers(statement.sql, parameters) : { ...statement, names: [] };
  let settle: (error: Error | null | undefined) => void = () => {};
  const done = new Promise<void>((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve());
  });
  const request = new Request(sql, settle);

  let resultSets = 0;
  request.on('columnMetadata', (columns) => {
    if (++resultSets === 1 || listener?.hearsAll)
      listener?.onColumns(Object.values(columns).map(({ colName }) => colName));
  });
  request.on('row', (cells: { value: unknown }[]) => {
    if (resultSets === 1 || listener?.hearsAll) listener?.onRow(cells.map(({ value }) => plainText(value)));
  });

  for (const [index, { type, value }] of parameters.entries()) {
    const name = names[index] ?? '';
    // Two lengths only, so that the server keeps few plans for one statement.
    const length = (value?.length ?? 0) <= 4000 ? 4000 : Infinity;
    if (familyOf(type) !== 'binary') request.addParameter(name, TYPES.NVarChar, value, { length });
    else request.addParameter(name, TYPES.VarBinary, value === null ? null : Buffer.from(value, 'hex'), { length });
  }
  // A plain batch runs in the session's own scope, where temporary tables, SET options and transactions last.
  if (parameters.length > 0) connection.execSql(request);
  else connection.execSqlBatch(request);
  return { request, done };
}

export const run = (connection: Connection, statement: Statement): Promise<void> => start(connection, statement).done;

/** For small results: the rows, by column name. */
export async function query(connection: Connection, sql: string): Promise<Record<string, Value | undefined>[]> {
  const records: Record<string, Value | undefined>[] = [];
  let names: string[] = [];
  await start(
    connection,
    { sql },
    {
      onColumns: (columns) => {
        names = columns;
      },
      onRow: (row) => records.push(Object.fromEntries(names.map((name, index) => [name, row[index]]))),
    },
  ).done;
  return records;
}

/** Every result set, each with as many of its rows as `mostRows` gives for its place. */
export async function resultsOf(
  connection: Connection,
  statement: Statement,
  mostRows: (index: number) => number,
): Promise<ResultSet[]> {
  const results: { names: string[]; rows: Row[] }[] = [];
  await start(connection, statement, {
    hearsAll: true,
    onColumns: (names) => results.push({ names, rows: [] }),
    onRow(row) {
      const { rows = [] } = results.at(-1) ?? {};
      if (rows.length < mostRows(results.length - 1)) rows.push(row);
    },
  }).done;
  return results;
}

const rowsPerBatch = 5000;

/**
 * Gives the rows in batches of at most `batchSize`, and pauses the server while the consumer is busy. The last batch
 * may be empty. Leaving early cancels the statement.
 */
export async function* stream(
  connection: Connection,
  statement: Statement,
  batchSize = rowsPerBatch,
): AsyncIterable<{ names: string[]; rows: Row[] }> {
  let names: string[] = [];
  let rows: Row[] = [];
  let wake = (): void => {};
  let isOver = false;
  const { request, done } = start(connection, statement, {
    onColumns: (columns) => {
      names = columns;
    },
    onRow(row) {
      if (rows.push(row) < Math.min(batchSize, rowsPerBatch)) return;
      request.pause();
      wake();
    },
  });
  const over = done
    .catch(() => {})
    .then(() => {
      isOver = true;
      wake();
    });
  try {
    while (!isOver) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        request.resume();
      });
      if (isOver) break;
      const batch = rows;
      rows = [];
      yield { names, rows: batch };
    }
    await done;
    yield { names, rows };
  } finally {
    if (!isOver) request.cancel();
    await over;
  }
}
