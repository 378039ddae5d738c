import { foreachRow } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { bindColumns } from './bind-columns.ts';
import { defineRunner } from './runner.ts';

export const foreachRowRunner = defineRunner(foreachRow, async ({ properties, variables, control }) => {
  const { source, columns } = properties;
  const resultSet = variables.readObject(source);
  if (resultSet?.kind !== 'resultSet')
    throw new UserError(`${source} holds no result set. Fill it with an Execute SQL task that runs earlier.`);
  const { names, rows } = resultSet;
  return control.forEach({ noun: 'row', items: rows, bind: (row) => bindColumns(variables, columns, names, row) });
});
