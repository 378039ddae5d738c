import { type Constraint, enclosingTasks, type Id, type PackageDocument, type Task } from '@millrace/shared/document';
import { placeholderTask, type TaskDefinition, taskDefinitionOf } from '@millrace/shared/tasks';
import type { Look } from '../ui/index.ts';

export const outcomeNames: Record<Constraint['outcome'], string> = {
  success: 'Success',
  failure: 'Failure',
  completion: 'Completion',
};

/** On one line, and with `@Rows` for `@[User::Rows]`. */
const shortened = (expression: string): string =>
  expression
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/@\[User::(\w+)\]/g, '@$1');

/** `Success and @Rows > 0` */
export function conditionOf({ outcome, evaluation = 'outcome', expression = '' }: Constraint): string {
  const [name, text] = [outcomeNames[outcome], shortened(expression) || 'an expression'];
  const conditions = {
    outcome: name,
    expression: `If ${text}`,
    both: `${name} and ${text}`,
    either: `${name} or ${text}`,
  };
  return conditions[evaluation];
}

export const isPlaceholder = ({ kind }: Task): boolean => taskDefinitionOf(kind) === placeholderTask;

/** A task borrows the colour of one of the components' roles. */
export function lookOf(definition: TaskDefinition): Look {
  const role = definition.isContainer ? 'source' : definition.connection ? 'destination' : 'transform';
  return { icon: definition.icon, role: definition === placeholderTask ? 'text-muted' : role };
}

/** `Load cities › Empty the staging table`, since only the tasks of one container must differ in name. */
export const fullNameOf = (document: PackageDocument, id: Id): string =>
  enclosingTasks(document, id)
    .map((each) => document.tasks[each]?.name ?? each)
    .join(' › ');

/** `OnError of Load cities` */
export const titleOfHandler = ({ tasks }: PackageDocument, id: Id): string =>
  `${tasks[id]?.name} of ${tasks[tasks[id]?.parent ?? '']?.name ?? 'the package'}`;

export const optionsForTasks = (document: PackageDocument, ids: readonly Id[]): { value: Id; label: string }[] =>
  ids
    .map((value) => ({ value, label: fullNameOf(document, value) }))
    .sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
