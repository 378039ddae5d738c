import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { checkColumnBindings, columnBindingSchema } from '../bindings.ts';
import { defineTask } from '../definition.ts';

export const foreachValue = defineTask({
  kind: 'foreachValue',
  title: 'Foreach Value',
  summary: 'Repeats its tasks for each value in an Object variable.',
  icon: 'brackets',
  isContainer: true,
  properties: z.object({
    source: field(z.string().default(''), {
      label: 'List',
      holds: 'objectVariable',
      help: 'A variable that holds a list from a Script Task, or a result set.',
    }),
    columns: field(z.array(columnBindingSchema).default([]), {
      label: 'Values',
      holds: 'columnBindings',
      help: 'Column 0 is the value. The members of an object or a list go by name, or by position from 0.',
    }),
  }),
  subtitle: ({ source }) => source,
  fills: ({ columns }) => columns.map(({ variable }) => variable),

  validate(view) {
    view.requireResultSet('source', view.properties.source);
    checkColumnBindings(view, 'columns', view.properties.columns);
  },
});
