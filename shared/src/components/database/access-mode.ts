import * as z from 'zod';
import type { ComponentView } from '../../analysis/component-view.ts';
import type { Report } from '../../analysis/diagnostic.ts';
import { parseTableName } from '../../connections/index.ts';
import { field } from '../../fields/index.ts';
import type { TableName } from '../../metadata/index.ts';

type View = ComponentView<{ accessMode: string; table?: TableName; sql?: string; variable: string }>;

const usesVariable = (accessMode: unknown): boolean => accessMode === 'tableVariable' || accessMode === 'sqlVariable';

export const subjectVariable = field(z.string().default(''), {
  label: 'Variable',
  editor: 'variable',
  help: 'Its value when the data flow starts is used. The columns must be the same for every value.',
  when: ({ accessMode }) => usesVariable(accessMode),
});

const variableText = (view: View): string => view.variable(view.properties.variable)?.value?.trim() ?? '';

export const readsQuery = ({ properties: { accessMode } }: View): boolean => accessMode.startsWith('sql');

/** The table that was chosen, or that the variable names. */
export const tableOf = (view: View): TableName | undefined =>
  usesVariable(view.properties.accessMode) ? parseTableName(variableText(view)) : view.properties.table;

/** The query that was written, or that the variable holds. */
export const sqlOf = (view: View): string =>
  usesVariable(view.properties.accessMode) ? variableText(view) : (view.properties.sql ?? '');

function checkVariable(view: View, report: Report): void {
  const [name, text, at] = [view.properties.variable, variableText(view), { property: 'variable' }];
  const what = readsQuery(view) ? 'the query' : "the table's name";
  if (!name) report.error('no-variable', `Choose the variable that holds ${what}.`, { at });
  else if (!view.variable(name)) {
    report.error('variable-missing', `${name} does not exist. Add it, or choose another.`, { at });
  } else if (!text) report.error('variable-empty', `${name} is empty. Give it ${what} as its value.`, { at });
  else if (!readsQuery(view) && !tableOf(view)) {
    const message = `${name} holds ${text}, which is no table's name. Give it one such as Orders or [dbo].[Orders].`;
    report.error('variable-not-table', message, { at });
  }
}

/** The component must say what it reads or writes. */
export function checkSubject(view: View, report: Report, noTable: string): void {
  const { accessMode } = view.properties;
  if (usesVariable(accessMode)) checkVariable(view, report);
  else if (accessMode === 'sql') {
    if (!sqlOf(view).trim()) report.error('no-sql', 'Write the query.', { at: { property: 'sql' } });
  } else if (!tableOf(view)) report.error('no-table', noTable, { at: { property: 'table' } });
}
