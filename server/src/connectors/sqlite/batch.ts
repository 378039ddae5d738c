import { setImmediate } from 'node:timers/promises';
import { countMarkers, maskSql, sqlite } from '@millrace/shared/connections';
import type { Value } from '@millrace/shared/types';
import type { Database } from 'libsql';
import { UserError } from '../../user-error.ts';
import { isOutput, withMarkersOnly } from '../batch.ts';
import type { BatchRequest, BatchResult, ResultSet } from '../connector.ts';
import { withSourceSql } from '../sql.ts';
import { confined, singleQuery } from './statements.ts';
import { fetchSql, textDecoderOf } from './text.ts';
import { type Stored, writerFor } from './values.ts';

/** A trigger's body has semicolons of its own, and ends at the first END that follows one. */
const statement = /\s*create\s+(?:temp\w*\s+)?trigger\b[\s\S]*?;\s*end\b[^;]*|[^;]+/gi;

const statementsOf = (sql: string): string[] =>
  [...maskSql(sql, sqlite).matchAll(statement)].flatMap(({ 0: code, index }) =>
    code.trim() === '' ? [] : sql.slice(index, index + code.length),
  );

const hexOf = (blob: Uint8Array): string => Buffer.from(blob).toString('hex').toUpperCase();

/** Only a query can be wrapped so that its text is fetched safely. The rows of RETURNING and PRAGMA come as they are. */
function firstRows(database: Database, sql: string, names: string[], values: Stored[], wanted: number): Value[][] {
  const code = maskSql(sql, sqlite);
  const isQuery = /^\s*(select|with|values)\b/i.test(code) && !/\breturning\b/i.test(code);
  const fetches = names.map((_, index) => fetchSql(`c${index}`));
  const prepared = database.prepare(isQuery ? withSourceSql(singleQuery(sql), names.length, fetches) : sql);
  const kept: Stored[][] = [];
  // A query that is not read to its end keeps its lock on the file.
  for (const row of prepared.raw().safeIntegers().iterate(values)) if (kept.length < wanted) kept.push(row as Stored[]);
  const decode = isQuery ? textDecoderOf(database) : hexOf;
  return kept.map((row) =>
    row.map((stored, index) => {
      if (stored === null) return null;
      return typeof stored === 'object' ? decode(stored, names[index] ?? '') : String(stored);
    }),
  );
}

/** The signal is heard between statements, since nothing can stop one that is under way. */
export async function runBatch(database: Database, request: BatchRequest, signal: AbortSignal): Promise<BatchResult> {
  if (request.isProcedure || request.parameters.some(isOutput))
    throw new UserError('SQLite has no procedures or output parameters. Take the values from a single-row result.');
  const { sql, parameters } = withMarkersOnly(request.sql, request.parameters, sqlite);
  let result: ResultSet | undefined;
  for (const text of statementsOf(confined(sql))) {
    const values = parameters
      .splice(0, countMarkers(text, sqlite))
      .map(({ type, value }) => writerFor({ type })(value));
    const prepared = database.prepare(text);
    const names = prepared.columns().map(({ name }) => name);
    if (names.length === 0) prepared.run(values);
    else {
      const rows = firstRows(database, text, names, values, result ? 0 : request.mostRows);
      result ??= { names, rows };
    }
    await setImmediate();
    signal.throwIfAborted();
  }
  return { result, outputs: [] };
}
