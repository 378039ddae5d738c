import { z } from 'zod';
import { field } from '../../../fields/index.ts';
import { formatTableName, tableNameSchema } from '../../../metadata/index.ts';
import { errorCodesFrom } from '../../../plan/index.ts';
import { unboundedText } from '../../../types/index.ts';
import { defineComponent } from '../../definition.ts';
import { columnFailureSites, readText, sourceCapabilities, sourceSubtitle, typeColumns } from '../../sources.ts';

const codes = errorCodesFrom(-1071607689);

export const databaseSource = defineComponent({
  kind: 'databaseSource',
  title: 'Database Source',
  role: 'source',
  summary: 'Reads a table, a view or the result of a query.',
  icon: 'database',
  connection: ['database'],
  allows: sourceCapabilities,
  properties: z.object({
    accessMode: field(z.enum(['table', 'sql']).default('table'), {
      label: 'Read from',
      options: { table: 'Table or view', sql: 'SQL query' },
    }),
    table: field(tableNameSchema.optional(), {
      label: 'Table or view',
      editor: 'table',
      when: (p) => p.accessMode === 'table',
    }),
    sql: field(z.string().default(''), { label: 'SQL', editor: 'sql', when: (p) => p.accessMode === 'sql' }),
  }),

  provideComponentProperties({ component }) {
    component.addOutput('Output', { externalMetadata: true });
    component.addErrorOutput();
  },

  describe({ properties: { accessMode, table, sql } }) {
    if (accessMode === 'table') return table && { kind: 'table', table };
    return sql.trim() ? { kind: 'query', sql, parameterTypes: [] } : undefined;
  },

  reinitializeMetadata({ component, description }) {
    component.output('Output').refreshColumns(description.columns);
  },

  subtitle(view) {
    const { accessMode, table } = view.properties;
    return sourceSubtitle(view, accessMode === 'sql' ? 'Query' : table && formatTableName(table));
  },

  /** An error row holds its values as text, since one of them would not take its type. */
  impliedColumns: (view, { isErrorOut }) =>
    isErrorOut ? view.output('Output').columns.map(({ id, name }) => ({ id, name, type: unboundedText })) : [],

  failureSites: (view) => columnFailureSites(view.output('Output')),

  validate({ properties: { accessMode, table, sql }, connection }, report) {
    if (!connection) return;
    if (accessMode === 'table' && !table)
      report.error('no-table', 'Choose a table or view.', { at: { property: 'table' } });
    if (accessMode === 'sql' && !sql.trim()) report.error('no-sql', 'Write the query.', { at: { property: 'sql' } });
  },

  plan(context) {
    const typed = typeColumns(context, readText(context), codes);
    return { Output: typed, Errors: typed.rejects(context.errorColumns) };
  },
});
