import { z } from 'zod';
import { loadOptionsSchema } from '../../../connections/index.ts';
import { field } from '../../../fields/index.ts';
import { formatTableName, tableNameSchema } from '../../../metadata/index.ts';
import { defineComponent } from '../../definition.ts';
import { convertForFields } from '../../destinations.ts';
import { codes, commandTimeout, errorRows, rejectionSites, wholeRow } from '../common.ts';
import { checkLoadOptions } from './check-load-options.ts';

export const databaseDestination = defineComponent({
  kind: 'databaseDestination',
  title: 'Database Destination',
  role: 'destination',
  summary: 'Loads rows into a table: appends them, replaces its rows, or updates and inserts by key.',
  icon: 'database',
  connection: ['database'],
  allows: ['externalColumns'],
  properties: z.object({
    table: field(tableNameSchema.optional(), { label: 'Table', editor: 'table' }),
    ...loadOptionsSchema.shape,
    commandTimeout,
  }),

  provideComponentProperties({ component }) {
    component.addInput('Input', { externalMetadata: true });
    component.addErrorOutput({ synchronousWith: 'Input' });
  },

  describe: ({ properties: { table } }) => table && { kind: 'table', table },

  reinitializeMetadata({ component, description }) {
    component.input('Input').refreshSnapshot(description.columns);
  },

  subtitle: ({ properties: { table, mode } }) =>
    table && `${formatTableName(table)}${mode === 'append' ? '' : ` · ${mode}`}`,

  failureSites: rejectionSites,

  validate(view, report) {
    if (!view.connection) return;
    if (view.properties.table) checkLoadOptions(view, report);
    else report.error('no-table', 'Choose a table.', { at: { property: 'table' } });
  },

  plan(context) {
    const { rows, bindings } = convertForFields(context, codes);
    const written = rows.write({
      ...context.endpoint(context.input('Input'), bindings),
      options: loadOptionsSchema.parse(context.properties),
      timeout: context.properties.commandTimeout,
      guard: context.guard(wholeRow, codes),
    });
    return { Errors: errorRows(context, [rows, written]) };
  },
});
