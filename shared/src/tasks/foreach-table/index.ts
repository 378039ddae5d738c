import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { checkColumnBindings, checkColumnsExist, columnBindingSchema } from '../bindings.ts';
import { defineTask } from '../definition.ts';

const ofTables = ['TABLE_CATALOG', 'TABLE_SCHEMA', 'TABLE_NAME'] as const;

/** The columns that ADO.NET's providers agree on, which are also those that a restriction can name. */
export const schemaColumns = {
  Tables: [...ofTables, 'TABLE_TYPE'],
  Views: ofTables,
  Columns: [...ofTables, 'COLUMN_NAME'],
} as const;

const restrictionSchema = z.strictObject({
  column: field(z.enum([...ofTables, 'TABLE_TYPE', 'COLUMN_NAME']).default('TABLE_SCHEMA'), { label: 'Column' }),
  value: field(z.string().default(''), { label: 'Equals' }),
  variable: field(z.string().default(''), { label: 'Or equals the variable', editor: 'variable' }),
});
export type Restriction = z.output<typeof restrictionSchema>;

export const foreachTable = defineTask({
  kind: 'foreachTable',
  title: 'Foreach Table',
  summary: 'Repeats its tasks for each table of a database, or each sheet of a workbook.',
  icon: 'table-2',
  isContainer: true,
  connection: ['database', 'file'],
  properties: z.object({
    collection: field(z.enum(['Tables', 'Views', 'Columns']).default('Tables'), {
      label: 'List',
      options: { Tables: 'Tables and views', Views: 'Views', Columns: 'Columns' },
    }),
    restrictions: field(z.array(restrictionSchema).default([]), {
      label: 'Restrictions',
      item: 'restriction',
      help: 'Letter case does not matter. TABLE_TYPE is BASE TABLE or VIEW.',
    }),
    columns: field(z.array(columnBindingSchema).default([]), {
      label: 'Columns',
      holds: 'columnBindings',
      help: 'TABLE_CATALOG (0), TABLE_SCHEMA (1), TABLE_NAME (2), and TABLE_TYPE or COLUMN_NAME (3).',
    }),
    sheetsAsTables: field(z.boolean().default(false), {
      label: 'List sheets as SSIS does',
      help: "As Sheet1$ and 'My sheet$', in the order of those names.",
      advanced: true,
    }),
  }),
  subtitle: ({ collection }) => collection,
  fills: ({ columns }) => columns.map(({ variable }) => variable),
  reads: ({ restrictions }) => restrictions.flatMap(({ variable }) => variable || []),

  validate(view) {
    const { collection, restrictions, columns } = view.properties;
    const list = { owner: `The list of ${collection.toLowerCase()}`, names: schemaColumns[collection] };
    if (view.connection?.kind === 'file' && collection !== 'Tables') {
      const message = `Millrace lists only the sheets of a workbook, and not its ${collection.toLowerCase()}.`;
      view.report.error('invalid-property', `${message} Choose Tables and views.`, { at: { property: 'collection' } });
    }
    for (const { column, value, variable } of restrictions) {
      if (variable) view.requireReadable('restrictions', variable);
      if (Boolean(variable) === Boolean(value)) {
        const message = `Give the restriction on ${column} either a value or a variable.`;
        view.report.error('invalid-property', message, { at: { property: 'restrictions' } });
      }
    }
    checkColumnsExist(view, 'restrictions', restrictions, list);
    checkColumnBindings(view, 'columns', columns);
    checkColumnsExist(view, 'columns', columns, list);
  },
});
