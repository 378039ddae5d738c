import { foreachRow } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { bindColumns } from './bind-columns.ts';
import { collectionOf, forEachValue } from './object-items.ts';
import { defineRunner } from './runner.ts';

export const foreachRowRunner = defineRunner(foreachRow, async (context) => {
  const { properties, variables, control } = context;
  const { source, mode, columns } = properties;
  const held = await collectionOf(context);
  if (held.kind === 'json') {
    if (mode === 'tables') throw new UserError(`${source} holds a list, and no results to take whole. Take its rows.`);
    return forEachValue(context, held.json);
  }
  const tables = [held, ...((mode !== 'firstTable' && held.later) || [])];
  if (mode === 'tables') {
    return control.forEach({
      noun: 'result',
      items: tables,
      async bind({ names, rows }) {
        for (const { variable } of columns) variables.writeObject(variable, { kind: 'resultSet', names, rows });
      },
    });
  }
  return control.forEach({
    noun: 'row',
    items: tables.flatMap(({ names, rows }) => rows.map((row) => ({ names, row }))),
    bind: ({ names, row }) => bindColumns(variables, columns, names, row),
  });
});
