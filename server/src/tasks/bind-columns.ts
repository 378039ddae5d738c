import type { ColumnBinding } from '@millrace/shared/tasks';
import { listOf } from '@millrace/shared/wording';
import type { Row } from '../rows/row-stream.ts';
import { UserError } from '../user-error.ts';
import { asText } from '../variables/evaluator.ts';
import type { TaskVariables } from '../variables/task-variables.ts';

/** By name, then by name in another letter case, then by position. */
function placeOf(column: string, names: readonly string[]): number {
  const wanted = column.trim();
  const place = [
    names.indexOf(column),
    names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase()),
    /^\d+$/.test(wanted) ? Number(wanted) : -1,
  ].find((each) => each >= 0 && each < names.length);
  if (place !== undefined) return place;
  const present = names.map((name, index) => `${name || 'one without a name'} (${index})`);
  throw new UserError(`The result has no column ${column}. It has ${listOf(present, 12)}.`);
}

/** Writes a row's values into their variables. */
export async function bindColumns(
  variables: TaskVariables,
  bindings: readonly ColumnBinding[],
  names: readonly string[],
  row: Row,
): Promise<void> {
  for (const { column, variable } of bindings)
    await variables.write(variable, asText(row[placeOf(column, names)] ?? null));
}
