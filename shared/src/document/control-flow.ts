import * as z from 'zod';
import { foreign, type Id, idSchema } from './common.ts';
import { type EventName, eventHandlerKind, eventNames } from './events.ts';
import type { PackageDocument, Task } from './package.ts';

/** A precedence constraint. It joins two tasks of one container, and says when the second may follow the first. */
export const constraintSchema = z.strictObject({
  from: idSchema,
  to: idSchema,
  outcome: z.enum(['success', 'failure', 'completion']),
  /** Which of the outcome and the expression must hold. The outcome alone, unless set. */
  evaluation: z.enum(['outcome', 'expression', 'both', 'either']).optional(),
  expression: z.string().optional(),
  foreign,
});
export type Constraint = z.infer<typeof constraintSchema>;

/** Text on a canvas. Its place and size are in the package's `layout`. */
export const noteSchema = z.strictObject({
  text: z.string(),
  /** The data flow or container that it lies in; the control flow's own canvas if absent. */
  parent: idSchema.optional(),
  foreign,
});
export type Note = z.infer<typeof noteSchema>;

type Tasks = Pick<PackageDocument, 'tasks'>;

/** The containers around a task, outermost first, and then the task. */
export function enclosingTasks({ tasks }: Tasks, taskId: Id | undefined): Id[] {
  const chain: Id[] = [];
  for (let id = taskId; id && !chain.includes(id); id = tasks[id]?.parent) chain.unshift(id);
  return chain;
}

/** In order of name, which a save and a load leave unchanged. */
export const taskIdsWhere = ({ tasks }: Tasks, isWanted: (task: Task) => boolean): Id[] =>
  Object.entries(tasks)
    .filter(([, task]) => isWanted(task))
    .sort(([, a], [, b]) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map(([id]) => id);

export const isHandler = (task: Task | undefined): boolean => task?.kind === eventHandlerKind;

/** The tasks directly in a container, or in the package. Its event handlers are not among them. */
export const childrenOf = (document: Tasks, parent: Id | undefined): Id[] =>
  taskIdsWhere(document, (task) => task.parent === parent && !isHandler(task));

/** The event handlers of a task, or of the package. */
export const handlersOf = (document: Tasks, owner: Id | undefined): Id[] =>
  taskIdsWhere(document, (task) => task.parent === owner && isHandler(task));

/** The event that a handler runs for. */
export const eventOf = ({ properties }: Task): EventName =>
  eventNames.find((name) => name === properties?.event) ?? 'OnError';

/** The innermost event handler that the task is, or lies within. */
export const handlerAround = (document: Tasks, taskId: Id | undefined): Id | undefined =>
  enclosingTasks(document, taskId).findLast((id) => isHandler(document.tasks[id]));

/** The task and all within it, at any depth: event handlers and their tasks too. */
export const tasksWithin = (document: Tasks, taskId: Id): Id[] =>
  Object.keys(document.tasks).filter((id) => enclosingTasks(document, id).includes(taskId));

export const isValidationDelayed = (document: PackageDocument, taskId: Id): boolean =>
  Boolean(document.delayValidation) ||
  enclosingTasks(document, taskId).some((id) => document.tasks[id]?.delayValidation);

/** The task, and every task that waits for it, however indirectly. */
export function tasksAfter(constraints: readonly Constraint[], taskId: Id): Set<Id> {
  const reached = new Set([taskId]);
  for (const id of reached) for (const { from, to } of constraints) if (from === id) reached.add(to);
  return reached;
}

/** Why the constraint cannot stand beside the others, which are the package's own unless given. */
export function constraintFault(
  document: PackageDocument,
  { from, to }: Pick<Constraint, 'from' | 'to'>,
  others: readonly Constraint[] = Object.values(document.constraints),
): string | undefined {
  const [first, second] = [document.tasks[from], document.tasks[to]];
  if (!first || !second) return `The package has no task ${first ? to : from}.`;
  if (from === to) return `${first.name} cannot wait for itself.`;
  const handler = [first, second].find(isHandler);
  if (handler) return `${handler.name} is an event handler, which only its event starts. Join the tasks within it.`;
  if (first.parent !== second.parent) {
    return `${first.name} and ${second.name} are not in the same container. Join the container itself instead.`;
  }
  if (others.some((other) => other.from === from && other.to === to))
    return `${second.name} already waits for ${first.name}.`;
  if (tasksAfter(others, to).has(from)) return `That makes a cycle, because ${first.name} waits for ${second.name}.`;
  return undefined;
}
