import * as z from 'zod';
import type { ComponentView } from '../../../analysis/component-view.ts';
import type { Fix, Report } from '../../../analysis/diagnostic.ts';
import type { VisibleVariable } from '../../../document/index.ts';
import { field } from '../../../fields/index.ts';
import { formatTableName, tableNameSchema } from '../../../metadata/index.ts';
import { variableValue } from '../../../plan/index.ts';
import { unboundedText } from '../../../types/index.ts';
import { counted } from '../../../wording/index.ts';
import { defineComponent } from '../../definition.ts';
import { columnFailureSites, readText, sourceCapabilities, typeColumns } from '../../sources.ts';
import { checkSubject, readsQuery, sqlOf, subjectVariable, tableOf } from '../access-mode.ts';
import { codes, commandTimeout, markersIn } from '../common.ts';

type Query = ComponentView<{ accessMode: string; sql: string; variable: string; parameters: string[] }>;

/** The variable for each `?`, or undefined until every marker has one. */
function boundVariables(view: Query): VisibleVariable[] | undefined {
  const [sql, { parameters }] = [sqlOf(view), view.properties];
  const variables = parameters.flatMap((name) => view.variable(name) ?? []);
  return variables.length === parameters.length && variables.length === markersIn(sql, view) ? variables : undefined;
}

function checkParameters(view: Query, report: Report): void {
  const [sql, { parameters }] = [sqlOf(view), view.properties];
  const at = { property: 'parameters' };
  const markers = markersIn(sql, view);
  if (markers !== parameters.length) {
    const counts = `The query has ${counted(markers, '? marker')} and ${counted(parameters.length, 'parameter')}.`;
    const drop: Fix = {
      title: 'Remove the surplus parameters',
      apply: (edit) => edit.component(view.id).setComponentProperty('parameters', parameters.slice(0, markers)),
    };
    const fixes = markers < parameters.length ? [drop] : [];
    report.error('parameter-count', `${counts} Choose one variable for each marker.`, { at, fixes });
    return;
  }
  for (const [index, name] of parameters.entries()) {
    if (view.variable(name)) continue;
    const cause = name ? `takes ${name}, which does not exist` : 'has no value';
    report.error('parameter-unbound', `Marker ${index + 1} ${cause}. Choose a variable for it.`, { at });
  }
}

export const databaseSource = defineComponent({
  kind: 'databaseSource',
  title: 'Database Source',
  role: 'source',
  summary: 'Reads a table, a view or the result of a query.',
  icon: 'database',
  connection: ['database'],
  allows: sourceCapabilities,
  properties: z.object({
    accessMode: field(z.enum(['table', 'sql', 'tableVariable', 'sqlVariable']).default('table'), {
      label: 'Read from',
      options: {
        table: 'Table or view',
        sql: 'SQL query',
        tableVariable: 'The table that a variable names',
        sqlVariable: 'The query that a variable holds',
      },
    }),
    variable: subjectVariable,
    table: field(tableNameSchema.optional(), {
      label: 'Table or view',
      editor: 'table',
      when: (p) => p.accessMode === 'table',
    }),
    sql: field(z.string().default(''), { label: 'SQL', editor: 'sql', when: (p) => p.accessMode === 'sql' }),
    parameters: field(z.array(z.string()).default([]), {
      label: 'Parameters',
      editor: 'parameters',
      help: 'One variable for each ? in the query, in order.',
      when: (p) => p.accessMode === 'sql' || p.accessMode === 'sqlVariable',
    }),
    commandTimeout,
  }),

  provideComponentProperties({ component }) {
    component.addOutput('Output', { externalMetadata: true });
    component.addErrorOutput();
  },

  describe(view) {
    const [table, sql] = [tableOf(view), sqlOf(view)];
    if (!readsQuery(view)) return table && { kind: 'table', table };
    const parameterTypes = boundVariables(view)?.map(({ type }) => type);
    return sql.trim() && parameterTypes ? { kind: 'query', sql, parameterTypes } : undefined;
  },

  reinitializeMetadata({ component, description }) {
    component.output('Output').refreshColumns(description.columns);
  },

  subtitle(view) {
    const table = tableOf(view);
    return readsQuery(view) ? 'Query' : table && formatTableName(table);
  },

  /** An error row holds its values as text, since one of them would not take its type. */
  impliedColumns: (view, { isErrorOut }) =>
    isErrorOut ? view.output('Output').columns.map(({ id, name }) => ({ id, name, type: unboundedText })) : [],

  failureSites: (view) => columnFailureSites(view.output('Output')),

  validate(view, report) {
    if (!view.connection) return;
    checkSubject(view, report, 'Choose a table or view.');
    if (readsQuery(view) && sqlOf(view).trim()) checkParameters(view, report);
  },

  plan(context) {
    const { commandTimeout: timeout } = context.properties;
    const variables = (readsQuery(context) && boundVariables(context)) || [];
    const parameters = variables.map(({ name, type }) => variableValue(name, type));
    const typed = typeColumns(context, readText(context, { parameters, timeout }), codes);
    return { Output: typed, Errors: typed.rejects(context.errorColumns) };
  },
});
