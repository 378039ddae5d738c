import { type Id, taskSchema } from '@millrace/shared/document';
import { refuse, type Transaction } from '@millrace/shared/editing';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { requireKnownOptions, setExpressions, settingNamesOf } from './arguments.ts';
import { idOfConnection } from './connections.ts';
import type { TaskOptions } from './contract/tasks.ts';
import { storedProperty, storedSettings } from './stored.ts';

const ownOptions = ['name', 'parent', 'after', 'connection', 'properties', 'expressions', 'position'];

export const taskSettingNames = settingNamesOf(taskSchema, [...ownOptions, 'kind', 'components', 'paths']);

export function configureTask(edit: Transaction, id: Id, options: TaskOptions): void {
  requireKnownOptions(options, [...ownOptions, ...taskSettingNames]);
  const { name, parent, after = [], connection, properties = {}, expressions, position, ...settings } = options;
  const definition = taskDefinitionOf(edit.document.tasks[id]?.kind ?? refuse('That task has been removed.'));
  if (name !== undefined) edit.renameTask(id, name);
  if (parent !== undefined) edit.setTaskParent(id, parent?.id);
  if (connection) edit.setTaskConnection(id, idOfConnection(connection));
  for (const [property, value] of Object.entries(properties))
    edit.setTaskProperty(id, property, storedProperty(definition.properties, property, value));
  edit.updateTask(id, storedSettings(settings));
  setExpressions(edit, { task: id }, expressions);
  for (const earlier of [after].flat()) edit.putConstraint({ from: earlier.id, to: id, outcome: 'success' });
  if (position) edit.place(id, position);
}
