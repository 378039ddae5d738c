import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { type ConnectionKind, connectionKindOf, countMarkers, maskSql, sqlserver } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import { executeSql, markerMismatch, type SqlParameter } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import type * as z from 'zod';
import { type BatchParameter, type ResultSet, type Session, withSession } from '../connectors/index.ts';
import { asText } from '../runs/evaluator.ts';
import { decodeUnicode } from '../unicode.ts';
import { messageOf, UserError } from '../user-error.ts';
import { bindColumns } from './bind-columns.ts';
import { defineRunner, type TaskContext } from './context.ts';
import { pathOfConnection } from './paths.ts';
import { splitBatches } from './sql-batches.ts';

type Context = TaskContext<z.output<typeof executeSql.properties>>;

const rowsKept = { none: 0, singleRow: 1, full: Infinity };

const bareName = (name: string): string => name.trim().replace(/^@/, '');

async function readSqlFile(path: string): Promise<string> {
  const bytes = await readFile(path).catch(() => {
    throw new UserError(`There is no file ${path} that can be read.`);
  });
  return decodeUnicode(bytes, basename(path));
}

async function sqlOf(context: Context): Promise<string> {
  const { sqlSource, sql, sqlVariable, sqlFile } = context.properties;
  if (sqlSource === 'file') return readSqlFile(pathOfConnection(context, sqlFile));
  if (sqlSource === 'direct') return sql;
  const { value } = await context.evaluator.read(sqlVariable, context.id);
  if (!value?.trim()) throw new UserError(`${sqlVariable} is empty. Give it the SQL before this task runs.`);
  return value;
}

/** The values are read for each batch, since an earlier one may have set them. */
async function runBatch(
  context: Context,
  session: Session,
  sql: string,
  parameters: readonly SqlParameter[],
): Promise<ResultSet | undefined> {
  const { id, evaluator, properties } = context;
  const bound: BatchParameter[] = [];
  for (const { name = '', variable, direction } of parameters)
    bound.push({ name: bareName(name) || undefined, direction, ...(await evaluator.read(variable, id)) });
  const { result, outputs } = await session.runBatch({
    sql,
    parameters: bound,
    isProcedure: properties.isStoredProcedure,
    mostRows: rowsKept[properties.resultSet],
    timeout: properties.commandTimeout,
  });
  for (const [index, { variable }] of parameters.filter(({ direction }) => direction !== 'input').entries())
    await evaluator.write(variable, id, asText(outputs[index] ?? null));
  return result;
}

/** In T-SQL, a routine's definition takes up its whole batch, and each `@name` in it is the routine's own. */
const routineDefinition = /^\s*(create\s+(or\s+alter\s+)?|alter\s+)(proc|procedure|function|trigger)\b/;

function namesIn(code: string, { kind }: Partial<ConnectionKind>): Set<string> {
  const isDefinition = kind === sqlserver.kind && routineDefinition.test(code);
  return new Set(isDefinition ? [] : code.match(/(?<=(?<!@)@)[\p{L}\p{N}_]+/gu));
}

/** Gives the first result. The `?` markers take their parameters in order through all the batches. */
async function runScript(
  context: Context,
  session: Session,
  sql: string,
  syntax: Partial<ConnectionKind>,
): Promise<ResultSet | undefined> {
  const { parameters, isStoredProcedure } = context.properties;
  if (isStoredProcedure) return runBatch(context, session, sql.trim(), parameters);
  const mismatch = markerMismatch(countMarkers(sql, syntax), parameters);
  if (mismatch?.isShort) throw new UserError(mismatch.message);

  const unnamed = parameters.filter(({ name }) => !name);
  const batches = splitBatches(sql, syntax);
  let first: ResultSet | undefined;
  for (const { text, line, repeats } of batches) {
    const mentioned = namesIn(maskSql(text, syntax).toLowerCase(), syntax);
    const named = parameters.filter(({ name }) => name && mentioned.has(bareName(name).toLowerCase()));
    const own = [...unnamed.splice(0, countMarkers(text, syntax)), ...named];
    try {
      for (let turn = 0; turn < repeats; turn++) {
        const result = await runBatch(context, session, text, own);
        first ??= result;
      }
    } catch (error) {
      if (batches.length === 1) throw error;
      throw new UserError(`In the batch that starts on line ${line}: ${messageOf(error)}`, { cause: error });
    }
  }
  return first;
}

async function keepResult(context: Context, result: ResultSet | undefined): Promise<string | undefined> {
  const { resultSet, results, resultVariable } = context.properties;
  if (resultSet === 'none') return undefined;
  if (!result) throw new UserError('The SQL gave no result. End it with a query, or set Result to None.');
  if (resultSet === 'full') {
    context.evaluator.keepResultSet(resultVariable, context.id, result);
    return counted(result.rows.length, 'row');
  }
  const [row] = result.rows;
  if (!row) throw new UserError('The query gave no row, and a single row is expected.');
  await bindColumns(context, results, result.names, row);
  return undefined;
}

export const executeSqlRunner = defineRunner(executeSql, async (context) => {
  const { task, formulas, access, signal } = context;
  const connection = formulas.connection(task.connection ?? '') as Connection;
  const sql = await sqlOf(context);
  const result = await withSession(connection, access, async (session) => {
    let cancelling: Promise<void> | undefined;
    const cancel = (): void => {
      cancelling = session.cancel();
    };
    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    try {
      const first = await runScript(context, session, sql, connectionKindOf(connection.kind) ?? {});
      if (!(await session.isInTransaction())) return first;
      throw new UserError(
        'The SQL began a transaction and did not commit it, so it was rolled back. A transaction cannot span tasks.',
      );
    } finally {
      signal.removeEventListener('abort', cancel);
      await cancelling;
    }
  });
  return keepResult(context, result);
});
