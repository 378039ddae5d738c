import { executeSql, type SqlParameter } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import type * as z from 'zod';
import {
  type BatchParameter,
  type BatchResult,
  cancellable,
  type ResultSet,
  type Session,
} from '../connectors/index.ts';
import { UnknownOutcome } from '../connectors/outcome.ts';
import { messageOf, UserError } from '../user-error.ts';
import { asText } from '../variables/evaluator.ts';
import { bindColumns } from './bind-columns.ts';
import { blockingLimitOf } from './blocking.ts';
import { pathOf } from './paths.ts';
import { defineRunner, type TaskContext } from './runner.ts';
import { bareName, forEachBatch, isAllOrNothing, needsDatabaseAlone, readSqlFile, type Script } from './sql-script.ts';

type Context = TaskContext<z.output<typeof executeSql.properties>>;

const rowsKept = { none: 0, singleRow: 1, full: Infinity };

async function sqlOf(context: Context): Promise<string> {
  const { sqlSource, sql, sqlVariable, sqlFile } = context.properties;
  if (sqlSource === 'file') return readSqlFile(pathOf(context.resources.connection(sqlFile), context.resources.access));
  if (sqlSource === 'direct') return sql;
  const { value } = await context.variables.read(sqlVariable);
  if (!value?.trim()) throw new UserError(`${sqlVariable} is empty. Give it the SQL before this task runs.`);
  return value;
}

/** The values are read for each batch, since an earlier one may have set them. */
async function runBatch(
  context: Context,
  session: Session,
  sql: string,
  parameters: readonly SqlParameter[],
): Promise<BatchResult> {
  const { variables, properties } = context;
  const bound: BatchParameter[] = [];
  for (const { name = '', variable, direction } of parameters)
    bound.push({ name: bareName(name) || undefined, direction, ...(await variables.read(variable)) });
  return session.runBatch({
    sql,
    parameters: bound,
    isProcedure: properties.isStoredProcedure,
    mostRows: rowsKept[properties.resultSet],
    timeout: properties.commandTimeout,
  });
}

/** Gives the first result. A failure that may have left some of the work saved is an `UnknownOutcome`. */
async function runScript(context: Context, session: Session, script: Script): Promise<ResultSet | undefined> {
  let first: ResultSet | undefined;
  let mayHaveSaved = false;
  try {
    await forEachBatch(script, async ({ text, repeats, parameters }) => {
      mayHaveSaved ||= !isAllOrNothing(text, script);
      for (let turn = 0; turn < repeats; turn++) {
        const { result, outputs } = await runBatch(context, session, text, parameters);
        mayHaveSaved = true;
        first ??= result;
        for (const [index, { variable }] of parameters.filter(({ direction }) => direction !== 'input').entries())
          await context.variables.write(variable, asText(outputs[index] ?? null));
      }
    });
    if (!(await session.isInTransaction())) return first;
    throw new UserError(
      'The SQL began a transaction and did not commit it, so it was rolled back. A transaction cannot span tasks.',
    );
  } catch (error) {
    throw mayHaveSaved ? new UnknownOutcome(messageOf(error), { cause: error }) : error;
  }
}

async function keepResult(context: Context, result: ResultSet | undefined): Promise<string | undefined> {
  const { resultSet, results, resultVariable } = context.properties;
  if (resultSet === 'none') return undefined;
  if (!result) throw new UserError('The SQL gave no result. End it with a query, or set Result to None.');
  if (resultSet === 'full') {
    context.variables.writeObject(resultVariable, { kind: 'resultSet', names: result.names, rows: result.rows });
    return counted(result.rows.length, 'row');
  }
  const [row] = result.rows;
  if (!row) throw new UserError('The query gave no row, and a single row is expected.');
  await bindColumns(context.variables, results, result.names, row);
  return undefined;
}

export const executeSqlRunner = defineRunner(executeSql, async (context) => {
  const { task, properties, resources, emit, signal } = context;
  const connection = resources.connection();
  const script = { ...properties, connection, sql: await sqlOf(context) };
  if (needsDatabaseAlone(script)) await resources.turns.leaveDatabases();
  const run = (session: Session): Promise<ResultSet | undefined> =>
    cancellable(session, signal, () => runScript(context, session, script));
  emit.doing(task.name, { blockingLimit: blockingLimitOf({ connection, timeout: properties.commandTimeout }) });
  const result = await emit.saving(`the work of ${task.name}`, () => resources.withSession(connection, run));
  return keepResult(context, result);
});
