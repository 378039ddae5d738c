import {
  type EventName,
  type Executable,
  enclosingTasks,
  eventOf,
  handlersOf,
  type Id,
  isHandler,
  isValidationDelayed,
  remembered,
  type Task,
  tasksAfter,
  tasksWithin,
} from '../document/index.ts';
import type { Formulas } from './formulas.ts';
import { isUnsettled, staysDisabled } from './timing.ts';

/** The events that a task raises before its work begins. */
const earlyEvents: readonly EventName[] = [
  'OnPreValidate',
  'OnPostValidate',
  'OnExecStatusChanged',
  'OnPreExecute',
  'OnQueryCancel',
];

/** The enabled tasks that may have started before this one's work first does. Its containers are among them. */
export function tasksBefore(formulas: Formulas, taskId: Id): Id[] {
  const { document } = formulas;
  const constraints = Object.values(document.constraints);
  const followers = enclosingTasks(document, taskId).flatMap((id) => [...tasksAfter(constraints, id)].slice(1));
  const later = new Set([taskId, ...followers]);
  const early = handlersOf(document, taskId).filter((id) => earlyEvents.includes(eventOf(document.tasks[id] as Task)));
  const isEarlier = (chain: Id[]): boolean =>
    chain.some((id) => early.includes(id)) || !chain.some((id) => later.has(id));
  return Object.keys(document.tasks).filter(
    (id) => isEarlier(enclosingTasks(document, id)) && !staysDisabled(formulas, id),
  );
}

/** The tasks that a run in which nothing fails may still pass over, for a condition on the way to them. */
function conditionalTasks({ document }: Formulas): Set<Id> {
  const constraints = Object.values(document.constraints);
  const conditional = new Set<Id>();
  const isSure = ({ from, outcome, evaluation }: (typeof constraints)[number]): boolean =>
    outcome !== 'failure' && evaluation !== 'expression' && evaluation !== 'both' && !conditional.has(from);
  const pending = constraints.map(({ to }) => to);
  for (const id of pending) {
    const incoming = constraints.filter(({ to }) => to === id);
    const starts = document.tasks[id]?.waitsFor === 'any' ? incoming.some(isSure) : incoming.every(isSure);
    if (starts || conditional.has(id)) continue;
    conditional.add(id);
    pending.push(...constraints.flatMap(({ from, to }) => (from === id ? to : [])));
  }
  return conditional;
}

const conditionalIn = remembered(conditionalTasks);

/** The owners of the OnError handlers that may keep an error from going further. */
const errorCatchersIn = remembered((formulas: Formulas): Set<Id | undefined> => {
  const { document } = formulas;
  // Of the variables that a task can assign to, System::Propagate alone has no id.
  const setsPropagate = (id: Id): boolean => formulas.assignedBy(id).includes(undefined);
  const catchers = Object.entries(document.tasks).filter(
    ([id, task]) =>
      isHandler(task) &&
      eventOf(task) === 'OnError' &&
      !staysDisabled(formulas, id) &&
      (task.properties?.propagate === false || tasksWithin(document, id).some(setsPropagate)),
  );
  return new Set(catchers.map(([, { parent }]) => parent));
});

const absorbsErrors = ({ forcedOutcome }: Executable): boolean =>
  forcedOutcome === 'success' || forcedOutcome === 'completion';

/**
 * No run can succeed unless the task does at its first try, and its user has not put its checks off. Only then do they
 * stop a run. An event handler may never run, so nothing within one is essential.
 */
export function isEssential(formulas: Formulas, taskId: Id): boolean {
  const { document } = formulas;
  const mayBeDisabled = (task: Id): boolean =>
    formulas.of({ task }).some((formula) => formula.property === 'disabled' && isUnsettled(formulas, formula));
  const isForgiven = (task: Task | undefined): boolean =>
    Boolean(task && (isHandler(task) || task.retry || absorbsErrors(task)));
  const isOptional = (id: Id): boolean =>
    conditionalIn(formulas).has(id) ||
    errorCatchersIn(formulas).has(id) ||
    mayBeDisabled(id) ||
    isForgiven(document.tasks[id]);
  return (
    (document.maxErrors ?? 1) === 1 &&
    !absorbsErrors(document) &&
    !isValidationDelayed(document, taskId) &&
    !staysDisabled(formulas, taskId) &&
    !enclosingTasks(document, taskId).some(isOptional)
  );
}
