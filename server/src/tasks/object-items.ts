import type { Json } from '@millrace/shared/document';
import type { ObjectValue } from '@millrace/shared/runs';
import type { ColumnBinding } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { bindColumns } from './bind-columns.ts';
import type { TaskContext } from './runner.ts';

// What the loops over an Object variable share.

type Context = TaskContext<{ readonly source: string; readonly columns: readonly ColumnBinding[] }>;

type Collection = Extract<ObjectValue, { kind: 'resultSet' }> | { readonly kind: 'json'; readonly json: Json[] };

/** What the loop's variable holds as the loop starts. Its tasks may then change the variable without effect on it. */
export async function collectionOf({ properties: { source }, variables, control }: Context): Promise<Collection> {
  const held = await control.remember(async () => {
    const object = variables.readObject(source);
    if (object?.kind === 'resultSet' || Array.isArray(object?.json)) return object as Json;
    const remedy = 'Fill it earlier, with Execute SQL, a Recordset Destination or a Script Task.';
    throw new UserError(`${source} holds no result set or list. ${remedy}`);
  });
  return held as Collection;
}

const longestName = 60;

/** What the run's log calls the turn of a value. */
export const turnName = (value: Json): string =>
  ((typeof value === 'string' && value) || JSON.stringify(value)).slice(0, longestName);

/** The columns of a list or an object are its members. Any other value is its own column 0. */
export function forEachValue({ properties, variables, control }: Context, items: readonly Json[]): Promise<string> {
  return control.forEach({
    noun: 'value',
    items,
    nameOf: turnName,
    bind(item) {
      const members = Object.entries(typeof item === 'object' && item !== null ? item : { '': item });
      const names = members.map(([name]) => (Array.isArray(item) ? '' : name));
      const values = members.map(([, value]) => value);
      return bindColumns(variables, properties.columns, names, values, `A value in ${properties.source}`);
    },
  });
}
