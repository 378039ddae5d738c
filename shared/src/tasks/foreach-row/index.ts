import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { checkColumnBindings, columnBindingSchema } from '../bindings.ts';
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
      help: 'A variable that an Execute SQL task fills with its full result set.',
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
    view.requireResultSet('source', view.properties.source);
    checkColumnBindings(view, 'columns', view.properties.columns);
  },
});
