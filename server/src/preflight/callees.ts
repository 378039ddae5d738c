import { type Formulas, setBy } from '@millrace/shared/analysis';
import type { Id, Task } from '@millrace/shared/document';
import { executePackage } from '@millrace/shared/tasks';
import { locateCallee } from '../tasks/callee.ts';
import { UserError } from '../user-error.ts';
import { accessFor, type Scope } from '../workspace/index.ts';

function calleeOf(scope: Scope, formulas: Formulas, id: Id, task: Task): string | undefined {
  const given = { ...task.properties, ...setBy(formulas.of({ task: id })) };
  const { packageSource, packageFile = '', package: path = '' } = executePackage.properties.safeParse(given).data ?? {};
  const connection =
    packageSource === 'path' ? { name: task.name, kind: 'file', settings: { path } } : formulas.connection(packageFile);
  try {
    return connection && locateCallee(connection, accessFor(scope));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The real paths of the packages that these tasks call, as far as they can be found before a run. */
export const calleesOf = (
  scope: Scope,
  formulas: Formulas,
  tasks = Object.entries(formulas.document.tasks),
): string[] =>
  tasks.flatMap(([id, task]) => (task.kind === executePackage.kind && calleeOf(scope, formulas, id, task)) || []);
