import type { Id } from '@millrace/shared/document';
import type { ColumnBinding } from '@millrace/shared/tasks';
import { listOf } from '@millrace/shared/wording';
import type { Row } from '../rows/row-stream.ts';
import { asText } from '../runs/evaluator.ts';
import { UserError } from '../user-error.ts';
import type { TaskContext } from './context.ts';

type Context = Omit<TaskContext, 'properties'>;

/** By name, then by name in another letter case, then by position. */
function placeOf(column: string, names: readonly string[]): number {
  const wanted = column.trim();
  const place = [
    names.indexOf(column),
    names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase()),
    /^\d+$/.test(wanted) ? Number(wanted) : -1,
  ].find((each) => each >= 0 && each < names.length);
  if (place !== undefined) return place;
  const present = listOf(
    names.map((name, index) => `${name || 'one without a name'} (${index})`),
    12,
  );
  throw new UserError(`The result has no column ${column}. It has ${present}.`);
}

export async function bindColumns(
  { id, evaluator }: Context,
  bindings: readonly ColumnBinding[],
  names: readonly string[],
  row: Row,
): Promise<void> {
  for (const { column, variable } of bindings)
    await evaluator.write(variable, id, asText(row[placeOf(column, names)] ?? null));
}

/** A path that is written in a task, and so starts at the package. */
export const resolveOwnPath = ({ access, task }: Context, path: string): string =>
  access.resolvePath({ name: task.name, kind: 'file', settings: { path } }, path);

/** The real path that a file connection names. */
export function pathOfConnection({ access, formulas }: Context, id: Id): string {
  const connection = formulas.connection(id);
  const path = connection?.settings.path;
  if (!connection || !path) throw new UserError(`The connection ${connection?.name ?? id} has no path. Choose a file.`);
  return access.resolvePath(connection, String(path));
}
