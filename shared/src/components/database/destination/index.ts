import { z } from 'zod';
import { field } from '../../../fields/index.ts';
import { formatTableName, tableNameSchema } from '../../../metadata/index.ts';
import { errorCodesFrom } from '../../../plan/index.ts';
import { defineComponent } from '../../definition.ts';
import { convertForFields, mappedFailureSites } from '../../destinations.ts';

const codes = errorCodesFrom(-1071607689);
const wholeRow = { side: 'input', port: 'Input' } as const;

export const databaseDestination = defineComponent({
  kind: 'databaseDestination',
  title: 'Database Destination',
  role: 'destination',
  summary: 'Loads rows into a table.',
  icon: 'database',
  connection: ['database'],
  allows: ['externalColumns'],
  properties: z.object({
    table: field(tableNameSchema.optional(), { label: 'Table', editor: 'table' }),
  }),

  provideComponentProperties({ component }) {
    component.addInput('Input', { externalMetadata: true });
    component.addErrorOutput({ synchronousWith: 'Input' });
  },

  describe: ({ properties: { table } }) => table && { kind: 'table', table },

  reinitializeMetadata({ component, description }) {
    component.input('Input').refreshSnapshot(description.columns);
  },

  subtitle: ({ properties: { table } }) => table && formatTableName(table),

  failureSites: (view) => [
    { ...wholeRow, label: 'Rows that the database rejects', canTruncate: false },
    ...mappedFailureSites(view),
  ],

  validate({ properties, connection }, report) {
    if (connection && !properties.table) report.error('no-table', 'Choose a table.', { at: { property: 'table' } });
  },

  plan(context) {
    const { rows, bindings } = convertForFields(context, codes);
    const guard = context.guard(wholeRow, codes);
    const written = rows.write({ ...context.endpoint(context.input('Input'), bindings), guard });
    const ids = context.outputColumns('Errors').columns.map(({ id }) => id);
    const rejects = [rows, written].map((step) => step.rejects(context.errorColumns).keep(ids));
    return { Errors: context.builder.union(rejects, 'interleave') };
  },
});
