import * as z from 'zod';
import type { TaskView } from '../../analysis/task-view.ts';
import { countMarkers } from '../../connections/index.ts';
import { numbered } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { type SqlParameter, sqlParameterSchema } from '../../metadata/index.ts';
import { familyOf, formatType } from '../../types/index.ts';
import { counted } from '../../wording/index.ts';
import { checkColumnBindings, columnBindingSchema } from '../bindings.ts';
import { defineTask } from '../definition.ts';

export type { SqlParameter };

/** Why the `?` markers and the parameters without a name do not pair up, if they do not. */
export function markerMismatch(
  markers: number,
  parameters: readonly SqlParameter[],
): { message: string; isShort: boolean } | undefined {
  const given = parameters.filter(({ name }) => !name).length;
  if (given === markers) return undefined;
  const counts = `The SQL has ${counted(markers, '? marker')} and ${counted(given, 'parameter')}.`;
  const isShort = given < markers;
  return {
    isShort,
    message: `${counts} ${isShort ? 'Choose one variable for each marker.' : 'The surplus is not used.'}`,
  };
}

function checkMarkers({
  properties,
  connectionKind,
  task,
  report,
}: TaskView<{ sql: string; parameters: SqlParameter[]; isStoredProcedure: boolean }>): void {
  if (properties.isStoredProcedure || !connectionKind?.sqlLiterals || task.propertyExpressions?.sql) return;
  const { message, isShort } =
    markerMismatch(countMarkers(properties.sql, connectionKind), properties.parameters) ?? {};
  if (message)
    report.add(isShort ? 'error' : 'warning', 'parameter-count', message, { at: { property: 'parameters' } });
}

function checkXmlVariable(view: TaskView<{ xmlVariable: string }>): void {
  const name = view.properties.xmlVariable;
  const variable = view.objectVariable(name) ? undefined : view.requireWritable('xmlVariable', name);
  if (!variable || familyOf(variable.type) === 'text') return;
  const message = `${name} is ${formatType(variable.type)}, which cannot hold XML. Choose a text or Object variable.`;
  view.report.error('variable-type', message, { at: { property: 'xmlVariable' } });
}

export const executeSql = defineTask({
  kind: 'executeSql',
  title: 'Execute SQL',
  summary: 'Runs SQL statements, and can keep their result in variables.',
  icon: 'database-zap',
  connection: ['database'],
  properties: z.object({
    sqlSource: field(numbered({ direct: 1, variable: 3, file: 2 }).default('direct'), {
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
    resultSet: field(numbered({ none: 1, singleRow: 2, full: 3, xml: 4 }).default('none'), {
      label: 'Result',
      options: { none: 'None', singleRow: 'Single row', full: 'Full result set', xml: 'XML' },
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
    xmlVariable: field(z.string().default(''), {
      label: 'XML variable',
      holds: 'anyVariable',
      help: 'A text or Object variable. It gets the XML of the first column, within <ROOT>.',
      when: ({ resultSet }) => resultSet === 'xml',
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
  fills: ({ parameters, resultSet, results, xmlVariable }) => [
    ...parameters.flatMap(({ direction, variable }) => (direction === 'input' ? [] : variable)),
    ...(resultSet === 'singleRow' ? results.map(({ variable }) => variable) : []),
    ...(resultSet === 'xml' ? [xmlVariable] : []),
  ],
  reads: ({ sqlSource, sqlVariable, parameters }) => [
    ...(sqlSource === 'variable' ? [sqlVariable] : []),
    ...parameters.flatMap(({ direction, variable }) => (direction === 'input' ? variable : [])),
  ],

  prerequisite(view) {
    const { sqlSource, sqlVariable, sqlFile, parameters, isStoredProcedure, commandTimeout } = view.properties;
    const inVariable = sqlSource === 'variable' ? view.knownValue(sqlVariable) : undefined;
    const sql = {
      direct: view.properties.sql,
      variable: inVariable && (inVariable.value ?? ''),
      file: view.knownConnection(sqlFile),
    }[sqlSource];
    const connection = view.knownConnection(view.task.connection);
    if (!connection || sql === undefined) return undefined;
    return { kind: 'sql', connection, sql, parameters, isStoredProcedure, commandTimeout };
  },

  validate(view) {
    const { sqlSource, sqlVariable, sqlFile, parameters, resultSet, results, resultVariable } = view.properties;
    if (sqlSource === 'variable') view.requireReadable('sqlVariable', sqlVariable);
    else if (sqlSource === 'file') view.requireFileConnection('sqlFile', sqlFile);
    else if (view.connection && view.requireText('sql', 'Write the SQL.')) checkMarkers(view);
    for (const { variable, direction } of parameters) {
      if (direction === 'input') view.requireReadable('parameters', variable);
      else view.requireWritable('parameters', variable);
    }
    if (resultSet === 'singleRow') checkColumnBindings(view, 'results', results);
    if (resultSet === 'full') view.requireResultSet('resultVariable', resultVariable);
    if (resultSet === 'xml') checkXmlVariable(view);
  },
});
