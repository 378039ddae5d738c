import type { Id } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import type { TaskContext } from './context.ts';

/** A path that is written in a task, and so starts at the package. */
export const resolveOwnPath = ({ access, task }: TaskContext, path: string): string =>
  access.resolvePath({ name: task.name, kind: 'file', settings: { path } }, path);

/** The real path that a file connection names. */
export function pathOfConnection({ access, formulas }: TaskContext, id: Id): string {
  const connection = formulas.connection(id);
  const path = connection?.settings.path;
  if (!connection || !path) throw new UserError(`The connection ${connection?.name ?? id} has no path. Choose a file.`);
  return access.resolvePath(connection, String(path));
}
