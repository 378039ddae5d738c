import type { Diagnostic } from '@millrace/shared/analysis';
import { enclosingTasks, type Id, isHandler } from '@millrace/shared/document';
import { type DesignerState, isBeingRead } from '../state/index.ts';

/** With those of all that lies within it: a container's tasks, a data flow's components, and its event handlers. */
export function problemsOfTask(state: DesignerState, id: Id): Diagnostic[] {
  const { present } = state.history;
  return state.analysis.diagnostics.filter((each) => {
    const chain = enclosingTasks(present, each.place.task);
    const inner = chain.slice(chain.indexOf(id));
    // A constraint shows its own problem, where it is on the same canvas.
    const isShown = each.place.constraint && !inner.some((task) => isHandler(present.tasks[task]));
    return chain.includes(id) && !isShown && !isBeingRead(state, each);
  });
}
