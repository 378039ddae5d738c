import * as z from 'zod';
import { numbered } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { checkColumnBindings, checkColumnsExist, columnBindingSchema } from '../bindings.ts';
import { defineTask } from '../definition.ts';

export const foreachRow = defineTask({
  kind: 'foreachRow',
  title: 'Foreach Row',
  summary: 'Repeats its tasks for each row of a result set.',
  icon: 'list-restart',
  isContainer: true,
  properties: z.object({
    source: field(z.string().default(''), {
      label: 'Result set',
      holds: 'objectVariable',
      help: 'A variable that Execute SQL, a Recordset Destination or a Script Task has filled.',
    }),
    mode: field(numbered({ firstTable: 2, allRows: 1, tables: 0 }).default('firstTable'), {
      label: 'Where the SQL gave several results',
      options: {
        firstTable: 'Take the rows of the first',
        allRows: 'Take the rows of all',
        tables: 'Take each whole, as column 0, into an Object variable',
      },
      advanced: true,
    }),
    columns: field(z.array(columnBindingSchema).default([]), {
      label: 'Columns',
      holds: 'columnBindings',
      help: 'A column goes by its name, or by its position from 0.',
    }),
  }),
  subtitle: ({ source }) => source,
  fills: ({ columns }) => columns.map(({ variable }) => variable),

  validate(view) {
    const { source, mode, columns } = view.properties;
    view.requireResultSet('source', source);
    if (mode !== 'tables') return checkColumnBindings(view, 'columns', columns);
    for (const { variable } of columns) view.requireResultSet('columns', variable);
    checkColumnsExist(view, 'columns', columns, { owner: 'A result that is taken whole', names: [''] });
  },
});
