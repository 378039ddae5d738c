import { z } from 'zod';
import { field } from '../fields/index.ts';
import { columnBindingSchema } from './bindings.ts';
import { defineTask } from './definition.ts';

const sqlParameterSchema = z.strictObject({
  /** For SQL that says `@name`, as ADO.NET's does. Those without a name take the `?` markers in order. */
  name: z.string().optional(),
  variable: z.string(),
  direction: z.enum(['input', 'output', 'returnValue']),
});
export type SqlParameter = z.infer<typeof sqlParameterSchema>;

export const executeSql = defineTask({
  kind: 'executeSql',
  title: 'Execute SQL',
  summary: 'Runs SQL statements, and can keep their result in variables.',
  icon: 'database-zap',
  connection: ['database'],
  properties: z.object({
    sqlSource: field(z.enum(['direct', 'variable', 'file']).default('direct'), {
      label: 'SQL comes from',
      options: { direct: 'This task', variable: 'A variable', file: 'A file' },
    }),
    sql: field(z.string().default(''), {
      label: 'SQL',
      editor: 'sql',
      help: 'A line that says only GO ends a batch.',
      when: ({ sqlSource }) => sqlSource === 'direct',
    }),
    sqlVariable: field(z.string().default(''), {
      label: 'SQL variable',
      editor: 'variable',
      when: ({ sqlSource }) => sqlSource === 'variable',
    }),
    sqlFile: field(z.string().default(''), {
      label: 'SQL file',
      holds: 'fileConnection',
      when: ({ sqlSource }) => sqlSource === 'file',
    }),
    parameters: field(z.array(sqlParameterSchema).default([]), {
      label: 'Parameters',
      holds: 'sqlParameters',
      help: 'One for each ? in the SQL, in order.',
    }),
    resultSet: field(z.enum(['none', 'singleRow', 'full']).default('none'), {
      label: 'Result',
      options: { none: 'None', singleRow: 'Single row', full: 'Full result set' },
    }),
    results: field(z.array(columnBindingSchema).default([]), {
      label: 'Result columns',
      holds: 'columnBindings',
      help: 'A column goes by its name, or by its position from 0.',
      when: ({ resultSet }) => resultSet === 'singleRow',
    }),
    resultVariable: field(z.string().default(''), {
      label: 'Result variable',
      holds: 'objectVariable',
      when: ({ resultSet }) => resultSet === 'full',
    }),
    isStoredProcedure: field(z.boolean().default(false), {
      label: 'The SQL is only the name of a stored procedure',
      advanced: true,
    }),
    commandTimeout: field(z.int().min(0).max(2_000_000).default(0), {
      label: 'Timeout (seconds)',
      help: '0 waits for as long as it takes.',
      advanced: true,
    }),
  }),
  subtitle: ({ sqlSource, sql, sqlVariable }) =>
    ({ direct: sql.trim().replace(/\s+/g, ' ').slice(0, 80), variable: sqlVariable, file: 'From a file' })[sqlSource],
});
