import { Formulas, logConnectionFault } from '@millrace/shared/analysis';
import type { Connection, Id, LogProvider } from '@millrace/shared/document';
import { pathOf } from '../tasks/paths.ts';
import { UserError } from '../user-error.ts';
import { valuesForConnection } from '../variables/answers.ts';
import type { LogStore } from './entry.ts';
import { LogFile } from './files.ts';
import type { LoggedRun } from './index.ts';
import { LogTable } from './table.ts';

async function connectionIdOf(
  { evaluator }: LoggedRun,
  { connection = '', connectionExpression }: LogProvider,
): Promise<Id> {
  if (!connectionExpression) return connection;
  const { document, environment } = evaluator.formulas;
  const { value } = await evaluator.evaluate(connectionExpression, undefined);
  const connections = Object.entries({ ...environment.workspace.connections, ...document.connections });
  const [id] = connections.find(([, { name }]) => name === value) ?? [];
  if (id === undefined) throw new UserError(`Its expression gives "${value}", which is not the name of a connection.`);
  return id;
}

/** Where a provider leads, by the values that the package starts with. */
export async function storeOf(run: LoggedRun, provider: LogProvider): Promise<LogStore> {
  const { scope, evaluator, log } = run;
  const id = await connectionIdOf(run, provider);
  const { environment, passwords } = await valuesForConnection(scope, evaluator, id);
  const connection = new Formulas(evaluator.formulas.document, environment).connection(id) as Connection;
  const fault = logConnectionFault(provider, connection);
  if (fault) throw new UserError(fault);
  const access = log.secrets.guard(run.access, passwords);
  if (provider.kind === 'database') return new LogTable(connection, access);
  return new LogFile(pathOf(connection, access), provider.kind);
}
