import { setImmediate } from 'node:timers/promises';
import { countMarkers, maskSql, sqlite } from '@millrace/shared/connections';
import type { Database } from 'libsql';
import { UserError } from '../../user-error.ts';
import { isOutput, withMarkersOnly } from '../batch.ts';
import type { BatchRequest, BatchResult, ResultSet } from '../connector.ts';
import { prepareStatement } from './results.ts';
import { confined } from './statements.ts';
import { writerFor } from './values.ts';

/** A trigger's body has semicolons of its own, and ends at the first END that follows one. */
const statement = /\s*create\s+(?:temp\w*\s+)?trigger\b[\s\S]*?;\s*end\b[^;]*|[^;]+/gi;

const statementsOf = (sql: string): string[] =>
  [...maskSql(sql, sqlite).matchAll(statement)].flatMap(({ 0: code, index }) =>
    code.trim() === '' ? [] : sql.slice(index, index + code.length),
  );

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
    const { names, run } = prepareStatement(database, text, result ? 0 : request.mostRows);
    const rows = run(values);
    if (names.length > 0) result ??= { names, rows };
    await setImmediate();
    signal.throwIfAborted();
  }
  return { result, outputs: [] };
}
