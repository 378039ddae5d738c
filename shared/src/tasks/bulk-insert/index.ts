import * as z from 'zod';
import { flatFileSourceLayout } from '../../components/files/layouts.ts';
import { loadOptionsSchema, sqlserver } from '../../connections/index.ts';
import type { Connection } from '../../document/index.ts';
import { field, fieldsOf } from '../../fields/index.ts';
import { formatTableName, tableNameSchema } from '../../metadata/index.ts';
import { defineTask } from '../definition.ts';
import { readCodePage, readRowTerminator, readTable, readTerminator } from './spellings.ts';

export * from './plan.ts';

const count = z.int().min(0).default(0);
const { keepNulls, keepIdentity, checkConstraints, fireTriggers, tableLock } = loadOptionsSchema.shape;

/** The presets that a Flat File Source has for this setting. */
const presetsFor = (setting: string) =>
  ({
    editor: 'characters',
    options: fieldsOf(flatFileSourceLayout).find(({ name }) => name === setting)?.options,
  }) as const;

/** A connection to the database that the table is in. Only SQL Server names one along with a table. */
export const inDatabase = (connection: Connection, database: string): Connection =>
  database && connection.kind === sqlserver.kind
    ? { ...connection, settings: { ...connection.settings, database } }
    : connection;

export type BulkInsertProperties = z.output<typeof bulkInsert.properties>;

export const bulkInsert = defineTask({
  kind: 'bulkInsert',
  title: 'Bulk Insert',
  summary: "Loads a delimited file into a table, its values in the order of the table's columns.",
  icon: 'file-input',
  connection: ['database'],
  properties: z.object({
    table: field(tableNameSchema.optional(), { label: 'Table', editor: 'table', fromText: readTable }),
    file: field(z.string().default(''), { label: 'File', holds: 'fileConnection' }),
    delimiter: field(z.string().min(1).default(','), {
      label: 'Delimiter',
      ...presetsFor('delimiter'),
      fromText: (text) => (text ? { delimiter: readTerminator(text) } : undefined),
    }),
    qualifier: field(z.string().default('"'), { label: 'Text qualifier', ...presetsFor('qualifier') }),
    encoding: field(z.string().default('utf-8'), {
      label: 'Encoding',
      ...presetsFor('encoding'),
      fromText: (text) => ({ encoding: readCodePage(text) }),
    }),
    firstRow: field(z.int().min(0).default(1), { label: 'First row', help: '2 skips a line of column names.' }),
    lastRow: field(count, { label: 'Last row', help: '0 reads to the end.', advanced: true }),
    rowDelimiter: field(z.string().default(''), {
      label: 'Row delimiter',
      ...presetsFor('rowDelimiter'),
      fromText: (text) => ({ rowDelimiter: readRowTerminator(text) }),
      advanced: true,
    }),
    maxBadRows: field(count, {
      label: 'Bad rows allowed',
      help: 'So many may be left out, with a warning. One more fails the task.',
      advanced: true,
    }),
    batchSize: field(count, {
      label: 'Rows per commit',
      help: '0 loads all or nothing. Otherwise a failed task leaves its committed rows behind.',
      advanced: true,
    }),
    conversion: field(z.enum(['exact', 'cast']).default('exact'), {
      label: 'Convert values',
      help: 'SSIS also takes dates such as 12/31/2024, and rounds excess decimals.',
      options: { exact: 'Exactly', cast: 'As SSIS does' },
      advanced: true,
    }),
    keepNulls,
    keepIdentity,
    checkConstraints,
    fireTriggers,
    tableLock,
    database: field(z.string().default(''), {
      label: 'Database',
      help: "On SQL Server, the table's database, if that is not the connection's.",
      advanced: true,
    }),
  }),
  subtitle: ({ table }) => table && formatTableName(table),

  prerequisite(view) {
    const { table, database, file } = view.properties;
    const connection = view.knownConnection(view.task.connection);
    if (!table) return undefined;
    return {
      kind: 'load',
      file: view.knownConnection(file),
      connection: connection && inDatabase(connection, database),
      table,
    };
  },

  validate(view) {
    const { table, file, firstRow, lastRow } = view.properties;
    if (!table) view.report.error('property-missing', 'Choose a table.', { at: { property: 'table' } });
    view.requireFileConnection('file', file);
    if (lastRow > 0 && lastRow < firstRow) {
      const message = `The last row, ${lastRow}, comes before the first, ${firstRow}. Set it to 0 to read to the end.`;
      view.report.error('invalid-property', message, { at: { property: 'lastRow' } });
    }
  },
});
