import { connectionKindOf } from '../connections/index.ts';
import type { Component, Id } from '../document/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import { Report } from './diagnostic.ts';
import { definitionOf } from './environment.ts';
import type { Formulas } from './formulas.ts';
import { tasksBefore } from './task-order.ts';
import { TaskView } from './task-view.ts';
import type { Timing } from './timing.ts';

/** Whether a task that runs before the flow, or beside it, may copy, move or make the component's file. */
function awaitsFile(formulas: Formulas, flowId: Id, component: Component): boolean {
  const { document, environment } = formulas;
  const { kind = '', settings } = formulas.connection(component.connection ?? '') ?? {};
  const isWritten =
    connectionKindOf(kind)?.family === 'file' && definitionOf(environment, component.kind).role === 'destination';
  if (typeof settings?.path !== 'string' || isWritten) return false;
  const name = settings.path.replace(/^.*[\\/]/, '');
  const makers = Object.entries(document.tasks).filter(([id, task]) => {
    const definition = taskDefinitionOf(task.kind);
    const view = (): TaskView => new TaskView(formulas, id, definition, new Report({ task: id }));
    return definition.createsFile?.(view(), /[*?]/.test(name) ? undefined : name);
  });
  const before = makers.length > 0 ? tasksBefore(formulas, flowId) : [];
  return makers.some(([id]) => before.includes(id));
}

/** Puts off the check of a component whose file another task may yet create. */
export const awaitingFile = (formulas: Formulas, flowId: Id, component: Component, timing: Timing): Timing =>
  timing.isDeferred || !awaitsFile(formulas, flowId, component) ? timing : { ...timing, isDeferred: true };
