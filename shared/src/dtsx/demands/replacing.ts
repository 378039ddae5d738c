import type { ComponentView } from '../../analysis/index.ts';
import { childrenOf, freeName, graphOf, type Id } from '../../document/index.ts';
import { formatTableName, type Subject, type TableName } from '../../metadata/index.ts';
import { doubleQuoted } from '../components/database.ts';
import type { Preparation } from './preparation.ts';

/** What cannot be told before a run may be the table. So may an expression that holds its name. */
function mayRead({ component }: ComponentView, subject: Subject | undefined, table: TableName): boolean {
  const name = table.name.toLowerCase();
  if (!subject || (subject.kind === 'table' && subject.table.name.toLowerCase() === name)) return true;
  const texts = [...Object.values(component.propertyExpressions ?? {}), 'sql' in subject ? subject.sql : ''];
  return texts.some((text) => text.toLowerCase().includes(name));
}

/** Makes the flow wait for a new Execute SQL task, which takes over what the flow waited for, and is disabled with it. */
function runBefore({ edit, flow, flowId }: Preparation, name: string, connection: Id, sql: string): string {
  const { parent, waitsFor, disabled, propertyExpressions } = flow;
  const taken = childrenOf(edit.document, parent).map((id) => edit.document.tasks[id]?.name ?? '');
  const free = freeName(name, taken);
  const task = edit.addTask('executeSql', { name: free, parent });
  edit.setTaskConnection(task, connection);
  edit.setTaskProperty(task, 'sql', sql);
  edit.updateTask(task, { waitsFor, disabled });
  edit.setPropertyExpression({ task }, 'disabled', propertyExpressions?.disabled);
  for (const [id, constraint] of Object.entries(edit.document.constraints)) {
    if (constraint.to === flowId) edit.putConstraint({ ...constraint, to: task }, id);
  }
  edit.putConstraint({ from: task, to: flowId, outcome: 'success' });
  return free;
}

/**
 * SSIS can only append, so a table that is replaced is emptied by a task before the flow. One that the flow may also
 * read is left for the exporter to refuse, as emptying it first would lose its rows. So is one whose name is computed.
 */
export function emptyReplacedTables(work: Preparation): void {
  const views = graphOf(work.flow).order.flatMap((id) => work.viewOf(id) ?? []);
  const subjects = new Map(views.map((view) => [view, view.surroundings.definition.describe?.(view)]));
  for (const [view, subject] of subjects) {
    const { connection, name, propertyExpressions } = view.component;
    const { mode, accessMode } = view.properties;
    const isComputed = accessMode !== 'table' || propertyExpressions?.table !== undefined;
    if (mode !== 'replace' || isComputed || subject?.kind !== 'table' || connection === undefined) continue;
    const readers = views.filter(
      (other) => other.component.connection === connection && other.component.kind !== 'databaseDestination',
    );
    if (readers.some((reader) => mayRead(reader, subjects.get(reader), subject.table))) continue;
    const table = formatTableName(subject.table);
    const task = runBefore(work, `Empty ${table}`, connection, `DELETE FROM ${doubleQuoted(subject.table)}`);
    work.edit.component(view.id).setComponentProperty('mode', 'append');
    work.notes.push(
      `Added the task ${task}, as ${name} can only append in SSIS. If the load fails, ${table} stays empty.`,
    );
  }
}
